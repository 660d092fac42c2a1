"""Exercise 12: strings, dicts and integers."""


def count_words(text):
    """Return a dict that maps each word of text, in lowercase, to its number of occurrences.

    Words are separated by one or more whitespace characters.

    >>> count_words("The cat saw the dog")
    {'the': 2, 'cat': 1, 'saw': 1, 'dog': 1}
    """
    raise NotImplementedError


def is_palindrome(text):
    """Return whether the letters of text are the same in reverse order.

    Ignore case and all characters that are not letters. A text with no letters is a palindrome.

    >>> is_palindrome("Never odd, or even!")
    True
    """
    raise NotImplementedError


def encrypt_caesar(text, shift):
    """Return text with each ASCII letter shifted forward by shift, wrapping from z to a.

    Preserve case, and leave other characters unchanged. shift may be any integer.

    >>> encrypt_caesar("Hello, Zoe!", 3)
    'Khoor, Crh!'
    """
    raise NotImplementedError


def encode_runs(text):
    """Return the run-length encoding of text: the character of each run, then the run's length.

    >>> encode_runs("aaabccaa")
    'a3b1c2a2'
    """
    raise NotImplementedError


def sum_digits(number):
    """Return the sum of the decimal digits of the integer number, ignoring its sign.

    >>> sum_digits(-4096)
    19
    """
    raise NotImplementedError


def list_primes(limit):
    """Return a list of the primes that are less than or equal to limit, in ascending order.

    >>> list_primes(11)
    [2, 3, 5, 7, 11]
    """
    raise NotImplementedError


def invert_dict(mapping):
    """Return a new dict that maps each value of mapping to the sorted list of its keys.

    Do not modify mapping.

    >>> invert_dict({"cy": 1, "bo": 2, "al": 1})
    {1: ['al', 'cy'], 2: ['bo']}
    """
    raise NotImplementedError


def find_winner(scores):
    """Return the name with the highest score in scores, a dict of lowercase names to integers.

    In a tie, return the name that is first alphabetically. If scores is empty, return "".
    Scores may be negative. Do not modify scores.

    >>> find_winner({"cy": 7, "al": 3, "bo": 7})
    'bo'
    """
    raise NotImplementedError


def classify_triangle(a, b, c):
    """Return the type of the triangle with integer side lengths a, b and c.

    Return "invalid" if any side is greater than or equal to the sum of the other two. Otherwise
    return "equilateral" (three equal sides), "isosceles" (exactly two) or "scalene" (none).

    >>> classify_triangle(5, 3, 5)
    'isosceles'
    """
    raise NotImplementedError


def convert_to_binary(number):
    """Return the binary digits of the non-negative integer number, as a string.

    The result has no leading zeros, except that 0 gives "0". Try recursion: the digits of number
    are those of number // 2, followed by one more.

    >>> convert_to_binary(13)
    '1101'
    """
    raise NotImplementedError
