"""Nicknames that a tournament gives out. No pair of these words is anything to be teased about."""

from collections.abc import Iterator
from itertools import product
from random import Random

QUALITIES = (
    *("Agile", "Amber", "Arctic", "Azure", "Bold", "Brave", "Breezy", "Bright", "Calm", "Cheery"),
    *("Clever", "Copper", "Cosmic", "Daring", "Eager", "Epic", "Gentle", "Golden", "Happy", "Jade"),
    *("Jolly", "Keen", "Kind", "Lively", "Lucky", "Lunar", "Merry", "Mighty", "Nimble", "Noble"),
    *("Plucky", "Quick", "Rapid", "Silver", "Solar", "Starry", "Steady", "Sunny", "Swift", "Wise"),
)
ANIMALS = (
    *("Alpaca", "Badger", "Bison", "Cheetah", "Condor", "Crane", "Dolphin", "Dragon", "Eagle"),
    *("Falcon", "Finch", "Gazelle", "Gecko", "Hare", "Hawk", "Hedgehog", "Heron", "Ibis", "Jaguar"),
    *("Kestrel", "Koala", "Lark", "Leopard", "Lion", "Llama", "Lynx", "Meerkat", "Narwhal"),
    *("Ocelot", "Orca", "Otter", "Owl", "Panda", "Penguin", "Puffin", "Raven", "Robin", "Tiger"),
    *("Toucan", "Wren"),
)


def candidates(rng: Random) -> Iterator[str]:
    """Every name once, in a random order."""
    pairs = list(product(QUALITIES, ANIMALS))
    rng.shuffle(pairs)
    return map(" ".join, pairs)
