"""Every number that trades one kind of evidence against another. docs/benchmarks.md says how they are set."""

# What a query word also finds, as a share of an exact match.
SYNONYM = 0.7
RELATIVE = 0.6  # a word with the same start, or a compound that ends with it
# What a derived word counts for, as a share of a typed one.
CORRECTION = 0.6
PART = 0.4  # of an identifier that the index holds whole
LONE_IDENTIFIER_PARTS = 0.3  # all together, when that identifier is the whole query
CHARACTER = 0.6  # of a run of Chinese, Japanese or Korean
PAIR = 0.5  # two query words found side by side
# A very common term finds no candidates if it is worth less than this share of the query's best term.
COMMON_TERM = 0.3

# BM25F over a passage and its entry's head (Robertson, Zaragoza and Taylor, 2004).
K1 = 1.2
B = 0.6
NAME_FIELD = 3.0
DETAIL_FIELD = 0.6  # an operation's lines after its summary
# Added to it: how well the heading, the whole section and the page's title match on their own,
# and for an operation, the rest of its spec or catalogue.
HEADING = 0.5
SECTION = 0.25
PAGE_TITLE = 0.7
SAME_API = 0.5
# Factors for an entry whose name the query spells in ordinary words, and for one in the query's language.
NAME_BOOST = 1.5
LANGUAGE_BOOST = 1.15
# For a lone identifier, a secondary entry yields to another that has this share of its score.
OVERTAKES_SECONDARY = 0.35
# An error's name is full of the words of how-to questions, which it does not answer.
UNASKED_ERROR = 0.75
# The language's factor when choosing among one page's translations.
TRANSLATION_BOOST = 2.0

# Added to a passage's score to give each of its pieces one.
SENTENCE = 0.7
OPENING = 0.9  # the heading's match, which the first sentences answer
# The share of a sentence's score that the next piece and the one before inherit.
FORWARD = 0.5
BACKWARD = 0.3

# Value per token is exp(SHARPNESS × (score / best score − 1)).
SHARPNESS = 5.5
# It falls as the square root of the better text, in these units, in the same entry and the same passage.
SATIETY_TOKENS = 100
# Focus is the share of the query that the best passage covers: near 1 for a look-up, low for a whole task.
# As it falls, operations' details give way to more briefs, and under BROAD their neighbours are listed too.
BROAD_SHARPNESS = 2.0
DETAIL_DECAY = 10.0
BROAD = 0.7
# An entry under this share of the best score, times focus², is noise however much room is left.
NOISE_FLOOR = 0.25
NOISE_FLOOR_BESIDE_A_NAME = 0.6
# The most that is spent when what a short query is mostly about is not in the index.
DOUBTFUL_BUDGET = 400

# A piece next to one already taken reads better than a lone one.
CONTIGUITY = 1.3
# The tokens of text over which a header's cost is expected to be spread.
RUN_TOKENS = 90
# The share of the budget above which a title shrinks, and above which an anchor goes.
TITLE_SHARE = 0.04
ANCHOR_SHARE = 0.1
# The best excerpt aside, a title also shrinks above this many tokens.
LONGEST_TITLE = 10
