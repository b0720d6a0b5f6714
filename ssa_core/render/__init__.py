"""Drawing attention: scenes built from tokens and arrays, and the formats that show them."""
