"""One model over many texts: survey, evaluation and faithfulness."""
