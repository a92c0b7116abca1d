"""Every number that trades one kind of evidence against another. docs/benchmarks.md says how they are set."""

# Each signal of `rank/signals.py` and `rank/standing.py`, which say what it measures. 0 turns one off.
SIGNALS = {
    # Evidence, in the units of BM25. A piece's is added up.
    "passage": 1.0,
    "page": 0.3,
    "heading": 0.35,
    "parent_headings": 0.1,
    "page_title": 0.5,
    "keywords": 0.5,
    "listed_question": 5.0,
    "path": 0.04,
    "link_sentences": 0.07,
    "same_api": 0.2,
    "sentence": 1.4,
    "opening": 0.5,
    "under_heading": 0.6,
    "quotation": 1.5,
    "asked_sample": 1.0,
    # Priors. The evidence is multiplied by exp(weight × prior).
    "links_to_page": 0.075,
    "late_on_page": -0.03,
    "substance": 0.07,
    "source_weight": 1.0,
    "spelled_name": 0.4,
    "exact_heading": 0.2,
    "opposite_heading": -0.3,
    "query_language": 0.14,
    "named_product": 0.5,
    "release_notes": -0.9,
    "asked_error": 0.5,
    "unasked_error": -0.29,
    "unexplained_code": -0.25,
    "bare_link": -0.5,
}

# What a query word also finds, as a share of an exact match. 0 turns one off.
SYNONYM = 0.7
RELATIVE = 0.6  # a word with the same start, or a compound that ends with it
# What a derived word counts for, as a share of a typed one.
CORRECTION = 0.6
PART = 0.5  # of an identifier that the index holds whole
LONE_IDENTIFIER_PARTS = 0.3  # all together, when that identifier is the whole query
CHARACTER = 0.6  # of a run of Chinese, Japanese or Korean
PAIR = 0.5  # two query words found side by side
RELATION = 0.5  # a word with the preposition before it, found in a heading
OWN_NAME = 0.6  # a name or a value that a pasted message quotes
# The power to which a word's use in headings, against the usual, scales its importance.
TOPICALITY = 0.15
# That usual share of a word's passages, and how many passages like that a rare word is taken to have too.
USUAL_IN_HEADINGS = 0.05
PASSAGES_OF_DOUBT = 10

# What the words of a listed question count for apart, as a share of the whole question.
WORD_OF_A_QUESTION = 0.05
# The share of their words that a query and a pinned question must have in common.
PINNED_QUESTION = 0.75

# How many passages tantivy picks for the query, and for each alternative.
HITS = 64
HITS_AMONG_OPERATIONS = 160
HITS_OF_A_GUESS = 24

# The say of an alternative, as a share of the query's, which therefore wins between two equal matches.
ALTERNATIVE = 0.95
# The norm that joins the phrasings' scores for a piece: 1 would add them, and a high one take the best.
BACKING_NORM = 3

# BM25F over a passage and its entry's head (Robertson, Zaragoza and Taylor, 2004).
K1 = 1.0
B = 0.55
# The postings hold a name this many times, so a change here needs a new `DERIVED_VERSION`.
NAME_FIELD = 3
DETAIL_FIELD = 0.4  # an operation's lines after its summary
# The usual length of a heading and of a sentence, in terms, and the power to which a longer one counts less.
HEADING_TERMS, HEADING_LENGTH = 4, 0.75
SENTENCE_TERMS, SENTENCE_LENGTH = 12, 0.25
# The terms of a section at which `substance` is least, neutral and greatest.
SECTION_TERMS = 10, 80, 200
# What `quotation` gives a piece that holds the phrase, and the rest of its entry, in best passages.
QUOTED_PIECE, QUOTED_ENTRY = 6.0, 2.0
# What a build multiplies the weight of a deprecated operation, and of a schema, by.
DEPRECATED = 0.55
SCHEMA = 0.7
# What counts as the opening of a section.
OPENING_TOKENS = 60
# The share of `page_title` that a page's first section gets, whose `heading` is that title already.
OWN_TITLE = 0.5

# Policy. Focus is the share of the query that the best passage covers: near 1 for a look-up, low for a task.
# A word is covered by this weighted count, so that a long passage needs it only once.
COVERING_COUNT = 0.5
# An entry under this share of the best score, times focus², is noise however much room is left.
NOISE_FLOOR = 0.25
NOISE_FLOOR_BESIDE_A_NAME = 0.6
# Under this focus, the operations near the best one are listed too.
BROAD = 0.7
# A product that the query names has a match from this focus on.
PRODUCT_FOCUS = 0.5
# Among one page's translations, the one in the query's language wins unless another scores this much more.
TRANSLATION_LEAD = 2.0
# A later sample replaces the first of its group if it alone holds this share of the query.
SAMPLE_LEAD = 0.5
# The docs lack what is asked about if the words that they lack make up this share of the query.
ABSENT_SHARE = 0.2
# How many ordinary words an absent proper name counts for.
ABSENT_NAME = 1.5
# A phrasing finds something close from this focus on. Nothing is close if their mean is under the second.
CLOSE = 0.85
NOTHING_CLOSE = 0.55
# The most that is then spent.
DOUBTFUL_BUDGET = 480

# Packing. An entry's odds of being the answer are exp(SURE_LEAD × its share of the best score
# + SURE_AGREEMENT × the share of the phrasings that rank it first).
SURE_LEAD = 10.0
SURE_AGREEMENT = 4.0
# From this share of the odds on, a section that fits comes whole. Under it, a shorter one in proportion.
SURE = 0.7
# Worth per token is exp(SHARPNESS × (score / best score − 1)).
SHARPNESS = 6.5
# An offer under this is noise, however much room is left.
LEAST_WORTH = 0.001
# Worth falls with the text that its entry already shows, in these units and to this power.
SATIETY_TOKENS = 100
SATIETY = 0.5
# The text after a shown one is worth at least this share of it.
READING_ON = 0.6
# The share of its worth that is left to a sample that must be cut.
CUT_SAMPLE = 0.3
# As focus falls, operations' details give way to more briefs.
BROAD_SHARPNESS = 2.0
DETAIL_DECAY = 10.0
# The worth of what a call to the best operation needs, where its brief has 1.
BEST_CALL = 1.5
# The start of an error that comes before other matches, when the query names it.
ERROR_TOKENS = 100
# A line of a named operation is asked about if it holds this share of what its best line holds of the query.
ASKED_LINE = 0.5
# From this share of the best score, an entry keeps the steps that it shares with another.
LEADING = 0.95
# Unless it lists operations, an answer has one excerpt for this many tokens of its budget, or these few.
TOKENS_AN_EXCERPT = 200
FEWEST_EXCERPTS = 5
# An API object is short and whole, and counts for this share of one.
OBJECT_EXCERPT = 0.7
# A paragraph, list, sample or section is taken whole up to this share of the budget, or these tokens.
WHOLE_SHARE = 0.1
SMALL_WHOLE = 40
# What a gap costs the reader, as a share of the budget.
GAP_SHARE = 0.035
# Once something has not fitted, room under this share of the budget goes to "More" rather than to scraps.
SCRAP_SHARE = 0.05
# The price of a header or a gap is spread over this many tokens, or this share of a small budget.
RUN_TOKENS = 90
RUN_SHARE = 0.25
# Past this budget, wholes and gaps grow no further.
READING_BUDGET = 1200
# There, each further token brings this many times more excerpts on top.
SURVEY = 1.2
# The share of the budget above which a title shrinks, and above which an anchor goes.
TITLE_SHARE = 0.04
ANCHOR_SHARE = 0.1
# An entry is worth naming under "More" from this share of the best score.
WORTH_NAMING = 0.5
