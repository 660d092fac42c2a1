from grader.authoring import function, st

ITEMS = ["pen", "ink", "pad", "tape", "glue"]
TEAMS = ["Bern", "Kyiv", "Lima", "Oslo", "Riga", "Rome"]


def generate_integers(minimum, maximum):
    """Return a strategy for lists of 2 to 8 integers from minimum to maximum."""
    return st.lists(st.integers(minimum, maximum), min_size=2, max_size=8)


def draw_matrix(draw, minimum, maximum):
    """Draw a matrix of up to 4 rows and 4 columns of integers from minimum to maximum."""
    column_count = draw(st.integers(1, 4))
    row = st.lists(st.integers(minimum, maximum), min_size=column_count, max_size=column_count)
    return draw(st.lists(row, min_size=1, max_size=4))


find_last_index = function("find_last_index", points=2)


@find_last_index.check(([4, 7, 4, 9], 4), weight=2)
def generate_find_last_index_case(draw):
    """returns the index of the last occurrence"""
    return draw(generate_integers(0, 5)), draw(st.integers(0, 5))


find_last_index.holds(
    "handles empty input, both ends and an absent target",
    ([], 1),
    ([3, 1, 2], 3),
    ([1, 2, 3], 3),
    ([5, 5, 5], 5),
    ([1, 2], 7),
    ([4], 4),
)


count_above_mean = function("count_above_mean", points=2)


@count_above_mean.check(([1, 2, 6, 7],), weight=2)
def generate_count_above_mean_case(draw):
    """counts the elements above the mean"""
    return (draw(generate_integers(-9, 20)),)


count_above_mean.holds(
    "handles empty input and elements equal to the mean",
    ([],),
    ([5],),
    ([4, 4, 4],),
    ([1, 2, 3],),
    ([1, 2, 2],),
    ([-5, -1, -1],),
)


select_in_range = function("select_in_range", points=2)


@select_in_range.check(([8, 3, 12, 5], 3, 9), weight=2)
def generate_select_in_range_case(draw):
    """selects the elements from low to high"""
    low = draw(st.integers(-4, 6))
    return draw(generate_integers(-6, 14)), low, low + draw(st.integers(0, 7))


select_in_range.holds(
    "handles empty input, bounds and duplicates",
    ([], 1, 5),
    ([5, 1, 0, 6], 1, 5),
    ([3, 3, 4], 3, 3),
    ([8, 9, 10], 1, 5),
    ([0, -1], -2, 2),
)


find_closest_value = function("find_closest_value", points=2)


@find_closest_value.check(([1, 8, 14], 10), weight=2)
def generate_find_closest_value_case(draw):
    """returns the element closest to target"""
    return draw(generate_integers(-10, 20)), draw(st.integers(-10, 20))


find_closest_value.holds(
    "handles empty input, ties and distant targets",
    ([], 3),
    ([6, 4], 5),
    ([4, 6], 5),
    ([7], 7),
    ([0, 9], 1),
    ([1, 2], 500),
    ([-3, 3], 0),
)


sort_by_length = function("sort_by_length", points=2)


@sort_by_length.check((["pear", "fig", "banana"],), weight=2)
def generate_sort_by_length_case(draw):
    """sorts words by length"""
    return (draw(st.lists(st.text("abcd", min_size=1, max_size=5), min_size=2, max_size=7)),)


sort_by_length.holds(
    "handles empty input, ties and duplicates",
    ([],),
    (["a"],),
    (["to", "be", "a"],),
    (["ab", "c", "ab"],),
    (["ccc", "bb", "a", ""],),
)
sort_by_length.keeps_arguments(generate_sort_by_length_case)


find_cheapest_product = function("find_cheapest_product", points=2)


@find_cheapest_product.check(([("pen", 3, 10), ("ink", 2, 0), ("pad", 5, 1)],), weight=2)
def generate_find_cheapest_product_case(draw):
    """returns the cheapest product in stock"""
    names = draw(st.lists(st.sampled_from(ITEMS), min_size=2, max_size=5, unique=True))
    return ([(name, draw(st.integers(1, 9)), draw(st.integers(0, 3))) for name in names],)


find_cheapest_product.holds(
    "handles empty input, zero quantities and ties",
    ([],),
    ([("pen", 3, 0)],),
    ([("pen", 2, 1), ("ink", 2, 4)],),
    ([("pen", 0, 1), ("ink", 4, 2)],),
    ([("desk", 1500, 1)],),
)


sum_columns = function("sum_columns", points=2)


@sum_columns.check(([[1, 2, 3], [4, 5, 6]],), weight=2)
def generate_sum_columns_case(draw):
    """sums each column"""
    return (draw_matrix(draw, -5, 9),)


sum_columns.holds(
    "handles no rows, one row and one column",
    ([],),
    ([[1, 2, 3]],),
    ([[1], [2], [3]],),
    ([[2, 2], [2, 2]],),
)


is_strictly_increasing = function("is_strictly_increasing", points=2)


@is_strictly_increasing.check(([1, 4, 9],), weight=2)
def generate_is_strictly_increasing_case(draw):
    """detects strictly increasing lists"""
    numbers = draw(generate_integers(-9, 20))
    return (sorted(numbers) if draw(st.booleans()) else numbers,)


is_strictly_increasing.holds(
    "handles short lists, duplicates and both ends",
    ([],),
    ([3],),
    ([1, 2, 2, 3],),
    ([2, 1, 3, 4],),
    ([1, 2, 4, 3],),
    ([-2, -1, 0],),
)


has_pair_with_sum = function("has_pair_with_sum", points=2)


@has_pair_with_sum.check(([2, 9, 5], 7), weight=2)
def generate_has_pair_with_sum_case(draw):
    """detects a pair whose sum is total"""
    return draw(generate_integers(-3, 9)), draw(st.integers(0, 12))


has_pair_with_sum.holds(
    "handles short lists, duplicates and both ends",
    ([], 0),
    ([4], 8),
    ([4, 4], 8),
    ([4, 1], 8),
    ([1, 7, 9, 2], 3),
    ([1, 5, 6], 11),
    ([-2, 9], 7),
)


partition_by_parity = function("partition_by_parity", points=2)


@partition_by_parity.check(((3, 8, 5, 2),), weight=2)
def generate_partition_by_parity_case(draw):
    """separates even and odd elements"""
    return (tuple(draw(generate_integers(-9, 12))),)


partition_by_parity.holds(
    "handles empty input, zero, negatives and duplicates",
    ((),),
    ((0,),),
    ((1, 3),),
    ((-3, -2),),
    ((2, 2, 1, 1),),
)


find_cell = function("find_cell", points=2)


@find_cell.check(([[1, 2, 3], [4, 5, 6]], 4), weight=2)
def generate_find_cell_case(draw):
    """returns the indices of the first occurrence"""
    return draw_matrix(draw, 0, 6), draw(st.integers(0, 6))


find_cell.holds(
    "handles an empty grid, corners and duplicates",
    ([], 1),
    ([[7]], 7),
    ([[1, 2], [3, 4]], 4),
    ([[1, 5, 5], [5, 2, 3]], 5),
    ([[1, 2]], 9),
)


rank_teams = function("rank_teams", points=2)


@rank_teams.check(([("Oslo", 4), ("Rome", 9), ("Bern", 6)],), weight=2)
def generate_rank_teams_case(draw):
    """orders names by descending points"""
    names = draw(st.lists(st.sampled_from(TEAMS), min_size=2, max_size=6, unique=True))
    return ([(name, draw(st.integers(0, 6))) for name in names],)


rank_teams.holds(
    "handles empty input, ties and zero points",
    ([],),
    ([("Oslo", 0)],),
    ([("Rome", 3), ("Bern", 3), ("Oslo", 3)],),
    ([("Bern", 0), ("Oslo", 1), ("Rome", 2)],),
)
rank_teams.keeps_arguments(generate_rank_teams_case)


build_initials = function("build_initials", points=2)


@build_initials.check(("ada King lovelace",), weight=2)
def generate_build_initials_case(draw):
    """joins the uppercase initials"""
    words = draw(st.lists(st.text("abcDE", min_size=1, max_size=5), min_size=1, max_size=4))
    return (" ".join(words),)


build_initials.holds(
    "handles empty input and extra spaces",
    ("",),
    ("plato",),
    ("  al  bo ",),
    ("Ann Ash",),
    ("john f",),
    ("Ian McKay",),
)


is_valid_username = function("is_valid_username", points=2)


@is_valid_username.check(("ada_99",), weight=2)
def generate_is_valid_username_case(draw):
    """validates the length and the characters"""
    return (draw(st.text("abzAZ09_-", min_size=1, max_size=10)),)


is_valid_username.holds(
    "handles length boundaries and invalid characters",
    ("",),
    ("ab",),
    ("abc",),
    ("Abcdef_9",),
    ("abcdefghi",),
    ("1abc",),
    ("_abc",),
    ("abc!",),
    ("a bc",),
)


find_common_prefix = function("find_common_prefix", points=2)


@find_common_prefix.check(("flower", "flour"), weight=2)
def generate_find_common_prefix_case(draw):
    """returns the longest common prefix"""
    prefix = draw(st.text("abc", max_size=3))
    suffixes = st.text("abc", max_size=4)
    return prefix + draw(suffixes), prefix + draw(suffixes)


find_common_prefix.holds(
    "handles empty, equal and nested strings",
    ("", "a"),
    ("a", ""),
    ("same", "same"),
    ("car", "cart"),
    ("cart", "car"),
    ("cat", "cut"),
    ("dog", "log"),
)


sum_by_category = function("sum_by_category", points=2)


@sum_by_category.check(([("food", 5), ("bus", 2), ("food", 4)],), weight=2)
def generate_sum_by_category_case(draw):
    """sums the amounts of each category"""
    expense = st.tuples(st.sampled_from(["food", "bus", "rent"]), st.integers(-3, 20))
    return (draw(st.lists(expense, min_size=2, max_size=7)),)


sum_by_category.holds(
    "handles empty input, duplicates and zero totals",
    ([],),
    ([("bus", 0)],),
    ([("bus", 2), ("bus", 2), ("bus", 2)],),
    ([("food", 5), ("food", -5)],),
)


compute_shortages = function("compute_shortages", points=2)


@compute_shortages.check(({"pen": 5, "ink": 1}, {"pen": 2, "ink": 4}), weight=2)
def generate_compute_shortages_case(draw):
    """returns the missing quantities"""
    required = st.dictionaries(st.sampled_from(ITEMS), st.integers(1, 6), min_size=1)
    return draw(required), draw(st.dictionaries(st.sampled_from(ITEMS), st.integers(0, 6)))


compute_shortages.holds(
    "handles empty dicts and equal quantities",
    ({}, {}),
    ({}, {"pen": 1}),
    ({"pen": 2}, {}),
    ({"pen": 2}, {"pen": 2}),
    ({"pen": 1}, {"pen": 0}),
)
compute_shortages.keeps_arguments(generate_compute_shortages_case)


find_repeated_values = function("find_repeated_values", points=2)


@find_repeated_values.check(([3, 1, 3, 2, 1],), weight=2)
def generate_find_repeated_values_case(draw):
    """returns the values that occur more than once"""
    return (draw(generate_integers(0, 6)),)


find_repeated_values.holds(
    "handles empty input, distinct values and triples",
    ([],),
    ([1, 2, 3],),
    ([7, 7, 7],),
    ([0, 5, 0],),
    ([1, 2, 2],),
)


compute_parking_fee = function("compute_parking_fee", points=2)


@compute_parking_fee.check((130,), weight=2)
def generate_compute_parking_fee_case(draw):
    """charges for each started hour"""
    return (draw(st.integers(0, 600)),)


compute_parking_fee.holds(
    "handles the boundaries and the maximum fee",
    (0,),
    (30,),
    (31,),
    (60,),
    (61,),
    (120,),
    (360,),
    (361,),
    (1440,),
)


count_divisors = function("count_divisors", points=2)


@count_divisors.check((12,), weight=2)
def generate_count_divisors_case(draw):
    """counts the positive divisors"""
    return (draw(st.integers(2, 120)),)


count_divisors.holds(
    "handles 1, primes and squares",
    (1,),
    (2,),
    (4,),
    (13,),
    (36,),
)
