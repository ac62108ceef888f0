"""What differs between two questions: by rule where language is regular, else learned."""
