"""The size limit of each input. An input past its limit is refused, never truncated."""

TEXT_CHARACTERS = 50_000
TEXT_TOKENS = 5_000
MARKS = 500  # combining accents in a row
LINES = 200
LINES_CHARACTERS = 500_000  # of all the lines together
TABLE_BYTES = 100_000_000
TABLE_ROWS = 200_000
TABLE_COLUMNS = 1_000
TABLE_MEMORY_FACTOR = 10  # how many times its limit in bytes a table may take in memory
TARGETS = 32  # of one checkpoint
LABELS = 2_000  # of one target
LABEL_CHARACTERS = 2_000_000  # of all a checkpoint's labels together
WATCHED_MODELS = 100  # on one slider
CHECKPOINT_BYTES = 256_000_000
HOPS = 256  # rows of a matrix that a user brings; a network has at most 64
HEADS = 2_048  # in all the layers of a transformer whose attention a user brings
WEIGHT = 1_000_000  # far above any attention, and far below where AAᵀ overflows
ATTENTION_BYTES = 64_000_000  # a JSON or NPZ file of attention, unpacked
ATTENTION_VALUES = 4_000_000  # in such a file
PATTERN_VALUES = 105_000_000  # layers × heads × n², and as many again where there is evidence
PNG_PIXELS = 100_000_000
