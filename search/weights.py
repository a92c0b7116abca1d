"""Every number that trades one kind of evidence against another. docs/benchmarks.md says how they were set."""

# What a query word also finds, as a share of an exact match.
RELATIVE = 0.4  # a longer word with the same start, or a compound that ends with it
SYNONYM = 0.6
# What a derived word counts for, as a share of a typed one.
CORRECTION = 0.5
PART = 0.4  # of an identifier that the index holds whole
CHARACTER = 0.6  # of a run of Chinese, Japanese or Korean
PAIR = 0.5  # two query words found side by side, or written as one

# BM25F over a passage and its entry's head (Robertson, Zaragoza and Taylor, 2004).
K1 = 1.2
B = 0.6
NAME_FIELD = 3.0
CONTEXT_FIELD = 1.0
# Added to a passage's BM25F: how well its heading, its page and its best sentence match on their own.
HEADING = 0.4
PAGE = 0.1
BEST_SENTENCE = 0.0
# A query that spells an entry's name in ordinary words, and a translation in the query's language.
NAME_BOOST = 1.5
QUERY_LANGUAGE_BOOST = 2.0

# Added to a passage's score to give each of its pieces one.
SENTENCE = 0.7
OPENING = 0.8  # the heading's match, which the first sentences answer
# The share of a sentence's score that the next piece and the one before inherit.
FORWARD = 0.5
BACKWARD = 0.3
# Value per token is exp(SHARPNESS × (score / best score − 1)).
SHARPNESS = 6.0
# An entry under this share of the best score is noise, however much room is left.
NOISE_FLOOR = 0.25
DE=0.5
DP=0.5
DT=100
OWN=1
HITS=50
FEW=30
OPSHARP=2
NOV=0
OPAGE=0.5
LEN=0
# An operation's first line is its brief. Its other lines fall behind the briefs of weaker operations.
BRIEF = 1.0
DETAIL = 12
SIB=0.7
SECTION=0.25
PTITLE=0.7
PT=3
TCAP=16
BLEN=0
PFX=3
PMIN=5
NREL=4
SLEN=0.25
HLEN=0.5
OPT=60
SB=0
Q=0

# A piece next to one already taken reads better than a lone one.
CONTIGUITY = 1.3
# The tokens of text over which a header's cost is expected to be spread.
RUN_TOKENS = 60
# The share of the budget above which a title shrinks, and above which an anchor goes.
TITLE_SHARE = 0.04
ANCHOR_SHARE = 0.1
