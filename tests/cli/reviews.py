"""A table that is quick to learn."""

import itertools

THINGS = ["room", "soup", "staff", "view", "bed", "wine", "garden", "bread", "pool", "lobby"]
MOODS = {"up": ["lovely", "superb", "great"], "down": ["awful", "dirty", "poor"]}
ROWS = [
    f"We thought the {thing} was really {word} today,{label}"
    for thing, label in itertools.product(THINGS, MOODS)
    for word in MOODS[label]
]
SMALL = ["--units", 8, "--d-a", 8, "--hops", 3, "--epochs", 3]
