"""What is known of one text: `View`, `Analysis` and `Comparison`, and saving and opening them."""
