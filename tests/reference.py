"""sentence-transformers as the judge. Run it in a process apart from FAISS."""


def encode(model, texts):
    from askonce.encoder.source import locate
    from askonce.tuning.reference import sentence_transformer

    return sentence_transformer(locate(model)).encode(texts, normalize_embeddings=True)


def save_tiny_model(folder, kind):
    """An untrained model of the given architecture, with LaBSE's tokenizer."""
    import torch
    import transformers
    from sentence_transformers import SentenceTransformer

    from askonce.encoder.source import locate

    torch.manual_seed(0)
    tokenizer = transformers.AutoTokenizer.from_pretrained(locate("labse").fetch())
    config = {
        "bert": transformers.BertConfig(
            hidden_size=32, num_hidden_layers=2, num_attention_heads=2, intermediate_size=64
        ),
        "distilbert": transformers.DistilBertConfig(dim=32, n_layers=2, n_heads=2, hidden_dim=64),
    }[kind]
    config.vocab_size = len(tokenizer)
    transformers.AutoModel.from_config(config).save_pretrained(f"{folder}-raw")
    tokenizer.save_pretrained(f"{folder}-raw")
    SentenceTransformer(f"{folder}-raw").save(folder)
