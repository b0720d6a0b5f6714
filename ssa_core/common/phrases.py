"""Message templates that Python and the live page share. `ssa site` sends them as data."""

INTRODUCTION = (
    "See how a neural network reads a text to classify it: its attention is the weight that it "
    "gives each word, and each of its hops is one such reading, in its own colour."
)

# A text that cannot be read
EMPTY = "The text is empty. Type or paste at least one word."
TOO_LONG = "The text has {count} {unit}, and the limit is {limit}. Shorten it, or read it in parts."

# Notes on a result
FOREIGN = (
    "This text seems to be in another language. The checkpoint reads only {language}, so its "
    "result means little."
)
UNKNOWN = (
    "This checkpoint knows {share} of this text ({known} of {n} tokens), and reads all unknown "
    "words alike, so its result means little."
)
MAX_POOLING = (
    "This checkpoint has no attention: it keeps the largest value of each unit of H. "
    "Its one row shows the share of the units that each token supplied."
)

# The statistics, and the effect of switching a hop off
OVERLAP_HELP = "0 if the {row}s read different words, 1 if they are copies."
PENALTY_HELP = "0 if each {row} keeps to one word of its own, and {most} at worst."
FLOOR = "{r} {row}s must share {tokens}, so it cannot be under {least}."
PARTS = "{focus} for spreading out, {shared} for sharing words"
ABLATION_SAME = "Switch it off here, and “{label}” stays at {before}."
ABLATION_CHANGE = "Switch it off here, and “{label}” goes from {before} to {after}."
PUSH_BY_ABLATION = "A bar points to the answer that a hop supports, measured by switching it off."
PUSH_BY_EVIDENCE = "A bar points to the answer that a hop supports, estimated from its evidence."
OTHER = "other"
OTHER_LABELS = "other labels"

# A hop whose scores are low
IDLE = "found nothing of its kind"
IDLE_BUT_DECISIVE = "a weak match, but matters most"

# The picture of the whole network
FLOW_HELP = "A wider ribbon is more attention on a word, or a stronger push on the answer."
FLOW_SOME_TOKENS = (
    "Of {n} tokens, the {shown} with most attention are drawn. They have {share} of it."
)
FLOW_SOME_HOPS = "Only the first {shown} of the {r} {row}s are drawn."
FLOW_UNITS = "stripes: the size of {shown} of the {width} numbers"

# The titles and captions of the heatmaps
ATTENTION = "Where it looks"
ATTENTION_HELP = "Each hop shares out a weight of 1 among the tokens: that is its attention."
EVIDENCE = "What counts"
EVIDENCE_HELP = "After each row, that hop's push: + to {high}, − to {low}."
ROOT_SCALE = "{title}, square-root scale"

# A transformer's heads
QUERY_TITLE = "What “{word}” attends to in layer {layer}"
EVIDENCE_TITLE = "What counts for the answer, with the rows of “{word}” in layer {layer}"
HEADS_HELP = "In each head, how “{word}” shares out a weight of 1 among the tokens."
HEADS_EVIDENCE_HELP = (
    "The text is shaded by all layers and queries together, and the rows by this one alone: + to "
    "{high}, − to {low}."
)
PUSH_BY_HEAD = (
    "A bar points to the answer that a head supports, estimated from the gradient of all queries."
)
NOTHING_LEFT = "“{word}” attends only to tokens that would be left out."
LEFT_OUT = (
    "{subject} had {mean} of the weight ({low} to {high}, by head), and each row is rescaled to "
    "sum to 1."
)

# The verdict of a comparison
ONE_ROW_EACH = "as {there}, there is one {row}, so nothing can overlap"
ONE_ROW_FIRST = (
    "one {row} has nothing to overlap with, while {there} the {other}s overlap by {theirs} and "
    "peak on {words}"
)
ONE_ROW_SECOND = (
    "the {row}s overlap by {ours} and peak on {peaks}, while {there} there is one {other}"
)
SEVERAL = "the {row}s overlap {how} {there} ({ours} against {theirs}) and peak on {peaks} {against}"
AGREE = "{about_a}both predict {first} ({a} and {b})"
DISAGREE = "{about_a}it predicts {first} ({a}) against {second} ({b})"
UNRELATED = "{about_a}it predicts {first} ({a}), and {about_b}the other predicts {second} ({b})"
NO_TARGET = "There is no answer named “{target}” here, so this is the first."
