"""From a Generator's seed to its engine's, so that different seeds never give one stream."""

import hashlib
import struct
from collections.abc import Sequence

MRG32K3A_MODULI = (4294967087,) * 3 + (4294944443,) * 3
MCG31M1_MODULUS = 2**31 - 1
MCG59_MODULUS = 2**59
MCG59_WEAK_FACTOR = 2**27  # a seed's every factor 2 halves the period, and this one leaves under 2**31


def _is_taken_whole(kind: str, words: Sequence[int]) -> bool:
    """Whether the engine would neither drop nor reduce a word, nor use it as a place in another's stream."""
    if kind == "mrg32k3a" and len(words) == len(MRG32K3A_MODULI):
        in_range = all(word < modulus for word, modulus in zip(words, MRG32K3A_MODULI, strict=True))
        return in_range and any(words[:3]) and any(words[3:])
    if len(words) != 1:
        return False
    (seed,) = words
    return {
        "philox4x32_10": True,
        "mrg32k3a": seed < MRG32K3A_MODULI[0],
        "mcg31m1": 0 < seed < MCG31M1_MODULUS,
        "mcg59": seed < MCG59_MODULUS and seed % MCG59_WEAK_FACTOR != 0,
    }[kind]


def engine_seed(kind: str, words: Sequence[int]) -> Sequence[int]:
    """The words themselves, which give oneMKL's stream, or else a hash of them all."""
    if _is_taken_whole(kind, words):
        return words
    digest = hashlib.sha384(struct.pack(f"<{len(words)}Q", *words)).digest()
    hashed = struct.unpack("<6Q", digest)
    return {
        "philox4x32_10": hashed[:3],
        "mrg32k3a": [1 + word % (modulus - 1) for word, modulus in zip(hashed, MRG32K3A_MODULI, strict=True)],
        "mcg31m1": [1 + hashed[0] % (MCG31M1_MODULUS - 1)],
        "mcg59": [hashed[0] % MCG59_MODULUS | 1],
    }[kind]
