"""What askonce does, in terms of the encoder, index, store and judge. No transport shows here."""
