"""Fine-tuning with sentence-transformers. It loads torch, so it runs in a process apart."""
