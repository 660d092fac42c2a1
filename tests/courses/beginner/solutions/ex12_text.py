"""Exercise 12: strings, dicts and integers."""


def count_words(text: str) -> dict[str, int]:
    counts: dict[str, int] = {}
    for word in text.lower().split():
        counts[word] = counts.get(word, 0) + 1
    return counts


def is_palindrome(text: str) -> bool:
    letters = [character for character in text.lower() if character.isalpha()]
    return letters == letters[::-1]


def encrypt_caesar(text: str, shift: int) -> str:
    ciphertext = ""
    for character in text:
        if character.isascii() and character.isalpha():
            base = ord("A") if character.isupper() else ord("a")
            ciphertext += chr((ord(character) - base + shift) % 26 + base)
        else:
            ciphertext += character
    return ciphertext


def encode_runs(text: str) -> str:
    encoded = ""
    run_length = 0
    for index, character in enumerate(text):
        run_length += 1
        if index == len(text) - 1 or text[index + 1] != character:
            encoded += character + str(run_length)
            run_length = 0
    return encoded


def sum_digits(number: int) -> int:
    remaining = abs(number)
    total = 0
    while remaining > 0:
        total += remaining % 10
        remaining //= 10
    return total


def list_primes(limit: int) -> list[int]:
    primes: list[int] = []
    for candidate in range(2, limit + 1):
        if all(candidate % prime != 0 for prime in primes):
            primes.append(candidate)
    return primes


def invert_dict(mapping: dict[str, int]) -> dict[int, list[str]]:
    inverted: dict[int, list[str]] = {}
    for key in sorted(mapping):
        inverted.setdefault(mapping[key], []).append(key)
    return inverted


def find_winner(scores: dict[str, int]) -> str:
    if not scores:
        return ""
    highest_score = max(scores.values())
    return min(name for name, score in scores.items() if score == highest_score)


def classify_triangle(a: int, b: int, c: int) -> str:
    if a >= b + c or b >= a + c or c >= a + b:
        return "invalid"
    if a == b == c:
        return "equilateral"
    if len({a, b, c}) == 2:
        return "isosceles"
    return "scalene"


def convert_to_binary(number: int) -> str:
    if number < 2:
        return str(number)
    return convert_to_binary(number // 2) + str(number % 2)
