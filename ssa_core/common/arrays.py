"""The types of NumPy array that pass between the layers."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Mask = NDArray[np.bool_]
Floats = NDArray[np.float32]
Ids = NDArray[np.int32]  # (n,): each token's id in a vocabulary
Indices = NDArray[np.intp]  # positions, rows or counts
# One text as a model reads it. Its first axis runs over the tokens, so that deleting a row deletes
# a token. What a row holds is known only to the model that encoded it.
Encoded = NDArray[Any]

UNLABELLED = -1  # in place of a label's index
