"""Checks for exercise 12: strings, dicts and integers."""

from grader.authoring import function, st

WORDS = st.sampled_from(["the", "then", "he", "cat", "cats", "a", "dog", "saw"])
NAMES = st.sampled_from(["al", "alba", "bo", "cy", "dana", "eve", "finn", "zoe"])

count_words = function("count_words", points=3)


@count_words.check("to be or not to be", weight=2)
def generate_lowercase_words(draw):
    """counts the occurrences of each word"""
    return " ".join(draw(st.lists(WORDS, min_size=2, max_size=10)))


@count_words.check("The cat saw THE dog")
def generate_mixed_case_words(draw):
    """converts words to lowercase"""
    words = draw(st.lists(WORDS, min_size=2, max_size=8))
    conversions = st.sampled_from([str.title, str.upper, str.lower])
    return " ".join(draw(conversions)(word) for word in words)


count_words.holds("handles empty text and repeated whitespace", "", "  ", " a  b ", "a\tb\na")
count_words.holds("handles a single word and duplicates", "cat", "go go go go")

is_palindrome = function("is_palindrome", points=3)


@is_palindrome.check("level", "noon", "abca", "abcdba", weight=2)
def generate_lowercase_candidates(draw):
    """distinguishes palindromes from other lowercase strings"""
    prefix = draw(st.text("abc", min_size=1, max_size=4))
    return prefix + draw(st.text("abc", max_size=3)) + draw(st.sampled_from([prefix[::-1], prefix]))


@is_palindrome.check("Never odd, or even!", "Hello, world", "Noon", "ab1a2")
def generate_punctuated_candidates(draw):
    """ignores case and characters that are not letters"""
    prefix = draw(st.text("abcAB", min_size=1, max_size=3))
    letters = prefix + draw(st.text("abc", max_size=2)) + prefix[::-1].lower()
    return "".join(letter + draw(st.text(" ,.!?'-1", max_size=2)) for letter in letters)


is_palindrome.holds("handles texts of at most two letters", "", "?!", "a", "aa", "ab")

encrypt_caesar = function("encrypt_caesar", points=4)


@encrypt_caesar.check(("abc", 1), ("xyz", 3), weight=2)
def generate_lowercase_plaintext(draw):
    """shifts lowercase letters, wrapping from z to a"""
    return draw(st.text("abcmnxyz", min_size=1, max_size=8)), draw(st.integers(1, 25))


@encrypt_caesar.check(("Hello, Zoe!", 3))
def generate_mixed_plaintext(draw):
    """preserves case and characters that are not letters"""
    return draw(st.text("amzAMZ ,!7", min_size=3, max_size=10)), draw(st.integers(1, 25))


encrypt_caesar.holds(
    "accepts any integer shift", ("aZ", 0), ("aZ", 26), ("Abz", -3), ("xYz", 55), ("aBc", -30)
)
encrypt_caesar.holds("handles empty text and the alphabet's boundaries", ("", 4), ("@AYZ[`ayz{", 1))

encode_runs = function("encode_runs", points=4)


@encode_runs.check("aaabccaa", weight=2)
def generate_runs(draw):
    """encodes each run as its character and its length"""
    run_strategy = st.tuples(st.sampled_from("abcA"), st.integers(1, 4))
    runs = draw(st.lists(run_strategy, min_size=2, max_size=5))
    return "".join(character * run_length for character, run_length in runs)


encode_runs.holds("handles empty text and runs of length 1", "", "a", "abc", "aab", "abab")
encode_runs.holds("handles a single run and two-digit lengths", "zzzz", "a" * 12 + "b")

sum_digits = function("sum_digits", points=2)


@sum_digits.check(1234, 9999, weight=2)
def generate_positive_integer(draw):
    """sums the digits of a positive integer"""
    return draw(st.integers(10, 999_999))


@sum_digits.check(-4096, -7)
def generate_negative_integer(draw):
    """ignores the sign"""
    return draw(st.integers(-99_999, -1))


sum_digits.holds("handles zeros, single digits and large integers", 0, 7, 10, 1005, 10**20 - 1)

list_primes = function("list_primes", points=4)


@list_primes.check(20, weight=2)
def generate_limit(draw):
    """lists the primes in ascending order"""
    return draw(st.integers(5, 150))


list_primes.holds("handles limits of at most 3", -5, 0, 1, 2, 3)
list_primes.holds("includes a prime limit and excludes squares of primes", 4, 9, 13, 25, 49, 121)

invert_dict = function("invert_dict", points=3)


@invert_dict.check({"cy": 1, "bo": 2, "al": 1}, weight=2)
def generate_mapping(draw):
    """maps each value to the sorted list of its keys"""
    return draw(st.dictionaries(NAMES, st.integers(0, 3), min_size=2, max_size=6))


invert_dict.holds(
    "handles empty dicts, distinct values and equal values",
    {},
    {"al": 0},
    {"al": 2, "bo": 1},
    {"cy": 5, "al": 5, "bo": 5},
)
invert_dict.keeps_arguments(generate_mapping)

find_winner = function("find_winner", points=3)


@find_winner.check({"al": 3, "bo": 9, "cy": 4}, weight=2)
def generate_scores(draw):
    """returns the name with the highest score"""
    return draw(st.dictionaries(NAMES, st.integers(1, 30), min_size=2, max_size=6))


@find_winner.check({"cy": 7, "al": 3, "bo": 7}, {"bo": 2, "al": 2, "cy": 2})
def generate_tied_scores(draw):
    """breaks ties alphabetically"""
    return draw(st.dictionaries(NAMES, st.integers(1, 2), min_size=3, max_size=6))


find_winner.holds(
    "handles empty dicts, single entries and non-positive scores",
    {},
    {"al": 4},
    {"bo": 0, "al": 0},
    {"al": -5, "bo": -2, "cy": -9},
)
find_winner.keeps_arguments(generate_scores)

classify_triangle = function("classify_triangle", points=3)


@classify_triangle.check((3, 4, 5), (4, 4, 4), (5, 3, 5), (1, 2, 9), weight=2)
def generate_sides(draw):
    """returns the type of the triangle"""
    return draw(st.integers(1, 9)), draw(st.integers(1, 9)), draw(st.integers(1, 9))


classify_triangle.holds("finds the equal sides in any order", (5, 5, 3), (5, 3, 5), (3, 5, 5))
classify_triangle.holds(
    "rejects degenerate and impossible triangles",
    (1, 2, 3),
    (3, 1, 2),
    (2, 3, 1),
    (2, 2, 5),
    (9, 2, 3),
    (2, 9, 3),
    (0, 0, 0),
    (-1, 4, 4),
)

convert_to_binary = function("convert_to_binary", points=3)


@convert_to_binary.check(13, 6, weight=2)
def generate_number(draw):
    """returns the binary digits, most significant first"""
    return draw(st.integers(2, 1000))


convert_to_binary.holds("handles 0 and 1", 0, 1)
convert_to_binary.holds("handles powers of 2 and adjacent integers", 2, 3, 8, 255, 256, 1025)
