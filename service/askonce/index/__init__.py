"""FAISS, as a cache of the store that can always be rebuilt."""
