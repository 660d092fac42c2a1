from grader.authoring import function, st

WORDS = ["a", "I", "to", "be", "or", "not", "cat", "ant", "tree", "blue", "apple"]
NAMES = ["Ana", "Ben", "Cy", "Dara", "Eli"]

largest_drop = function("find_largest_drop", points=2)


@largest_drop.check(([5, 9, 4, 3, 8],))
def generate_prices(draw):
    """finds the largest decrease between adjacent prices"""
    return (draw(st.lists(st.integers(1, 50), min_size=3, max_size=8)),)


largest_drop.holds("returns 0 if no price decreases", ([],), ([7],), ([1, 4, 9],), ([3, 3, 3],))
largest_drop.holds("includes the first and last pairs", ([9, 2, 3, 1],), ([4, 3, 9, 1],), ([6, 5],))

interleave = function("interleave_lists", points=2)


@interleave.check(([1, 2], [7, 8, 9, 6]), ([1, 2, 3], [4, 5, 6]))
def generate_list_pair(draw):
    """alternates the elements and appends the remainder"""
    lists = st.lists(st.integers(0, 9), min_size=1, max_size=6)
    return draw(lists), draw(lists)


interleave.holds("handles empty lists", ([], []), ([1, 2], []), ([], [3, 4]))
interleave.holds("keeps duplicates", ([1, 1, 2], [3, 4, 5]), ([5, 5], [5, 5]))
interleave.keeps_arguments(generate_list_pair)

median = function("compute_median", points=2)


@median.check(([7, 1, 4, 3],), ([9, 2, 5],))
def generate_numbers(draw):
    """returns the median for odd and even lengths"""
    return (draw(st.lists(st.integers(-10, 30), min_size=3, max_size=8)),)


median.holds("returns None for an empty list", ([],))
median.holds("handles short lists and duplicates", ([4],), ([5, 2],), ([2, 9, 2, 2, 7],))
median.keeps_arguments(generate_numbers)

columns = function("sum_columns", points=2)


@columns.check(([[1, 2, 3], [10, 20, 30]],))
def generate_rows(draw):
    """sums each column"""
    column_count = draw(st.integers(2, 4))
    row = st.lists(st.integers(-5, 20), min_size=column_count, max_size=column_count)
    return (draw(st.lists(row, min_size=2, max_size=4)),)


columns.holds("returns [] if there are no rows", ([],))
columns.holds("handles one row or one column", ([[4, 4, 6]],), ([[1], [2], [3]],))
columns.keeps_arguments(generate_rows)

closest = function("find_closest_value", points=2)


@closest.check(((10, 4, 15), 6))
def generate_numbers_and_target(draw):
    """returns the element closest to target"""
    numbers = draw(st.lists(st.integers(-20, 40), min_size=2, max_size=7))
    return tuple(numbers), draw(st.integers(-20, 40))


closest.holds("resolves a tie to the smaller element", ((7, 3), 5), ((3, 7), 5), ((2, -2, 9), 0))
closest.holds(
    "handles one element, an exact match and a distant target",
    ((8,), 1),
    ((4, 6, 6, 9), 6),
    ((1, 5, 3), 500),
    ((4, 2, 9), -500),
)

prefix = function("find_common_prefix", points=2)


@prefix.check(("planet", "plaster"), ("cart", "cast"))
def generate_string_pair(draw):
    """returns the longest common prefix"""
    shared_prefix = draw(st.text("abcd", min_size=1, max_size=3))
    suffixes = st.text("abcd", min_size=1, max_size=4)
    return shared_prefix + draw(suffixes), shared_prefix + draw(suffixes)


prefix.holds("returns '' without a common prefix", ("cat", "hat"), ("", "a"), ("a", ""), ("", ""))
prefix.holds("handles a whole-string prefix", ("in", "into"), ("into", "in"), ("same", "same"))

password = function("is_strong_password", points=2)


@password.check(("Orange#42",), ("orange#42",))
def generate_password(draw):
    """distinguishes strong passwords from weak ones"""
    characters = []
    for alphabet, max_size in [("abmz", 6), ("AKZ", 3), ("0159", 3), ("#!", 1)]:
        characters += draw(st.text(alphabet, min_size=1, max_size=max_size))
    omitted = draw(st.sampled_from(["", "#!", "abmz", "AKZ", "0159"]))
    return ("".join(item for item in draw(st.permutations(characters)) if item not in omitted),)


password.holds("requires 8 characters", ("",), ("Abcde12",), ("Abcdef12",), ("0abcdefZ",))
password.holds(
    "requires each character class",
    ("abcdefg12",),
    ("ABCDEFG12",),
    ("Abcdefghi",),
    ("Abcdefgh!",),
    ("ABCDEF12!",),
    ("123456789",),
)

groups = function("group_by_length", points=2)


@groups.check((["to", "be", "not", "to"],))
def generate_words(draw):
    """groups the words by length, in order"""
    return (draw(st.lists(st.sampled_from(WORDS), min_size=2, max_size=8)),)


groups.holds("handles zero words and one word", ([],), (["cat"],))
groups.holds("omits duplicates", (["be", "be", "be"],), (["to", "cat", "be", "to", "cat"],))

averages = function("select_passing_averages", points=2)


@averages.check(({"Ana": [70, 75], "Ben": [40], "Cy": [90, 61, 80]}, 60))
def generate_grades(draw):
    """returns the averages that reach cutoff"""
    scores = st.lists(st.integers(30, 100), min_size=1, max_size=4)
    grades = draw(st.dictionaries(st.sampled_from(NAMES), scores, min_size=2, max_size=4))
    return grades, draw(st.integers(40, 80))


averages.holds("includes an average equal to cutoff", ({"Ana": [50, 70], "Ben": [59, 60]}, 60))
averages.holds(
    "handles empty dicts and lists",
    ({}, 50),
    ({"Ana": [80], "Ben": [], "Cy": [70]}, 50),
    ({"Ana": [], "Ben": [0]}, 0),
)
averages.keeps_arguments(generate_grades)

collatz = function("count_collatz_steps", points=2)


@collatz.check((5,), (6,))
def generate_start_value(draw):
    """counts the steps to 1"""
    return (draw(st.integers(3, 200)),)


collatz.holds("handles 1 and powers of two", (1,), (2,), (16,))
collatz.holds("handles sequences of over 100 steps", (27,), (97,))
