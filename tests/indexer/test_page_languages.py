"""The language and the encoding of a page."""

ENGLISH = "The boats are moored in the harbour, and you can hire one for the day."
TEXTS = {
    "en": ENGLISH,
    "fr": "Les bateaux sont amarrés dans le port, et vous pouvez en louer un pour la journée.",
    "it": "Le barche sono ormeggiate nel porto e puoi noleggiarne una per tutta la giornata.",
    "de": "Die Boote liegen im Hafen, und Sie können eines für den ganzen Tag mieten.",
    "nl": "De boten liggen in de haven en je kunt er een huren voor de hele dag.",
    "es": "Los barcos están amarrados en el puerto y puedes alquilar uno para todo el día.",
    "pl": "Łodzie są zacumowane w porcie i można wynająć jedną na cały dzień.",
    "ru": "Лодки стоят в гавани, и вы можете взять одну напрокат на весь день.",
    "he": "הסירות עוגנות בנמל ואפשר לשכור אחת מהן לכל היום",
    "hi": "नावें बंदरगाह में खड़ी हैं और आप पूरे दिन के लिए एक किराए पर ले सकते हैं।",
    "zh": "船停泊在港口，你可以租一条用一整天。",
    "ja": "ボートは港に停泊しており、一日中借りることができます。",
}


def languages(result):
    return {each.file: each.language for each in result.entries}


def test_the_language_is_detected_from_prose_and_not_from_code(built):
    code = f"```\n# {ENGLISH * 5}\n```"
    result = built({f"{name}-page.md": f"{text}\n\n{code}" for name, text in TEXTS.items()})
    assert languages(result) == {f"{name}-page.md": name for name in TEXTS}


def test_what_a_page_or_its_path_states_comes_before_detection(built):
    pages = {
        "stated.md": (f"---\nlang: nb-NO\n---\n{ENGLISH}", "no"),
        "stated.html": (f'<html lang="it-CH"><p>{ENGLISH}', "it"),
        "boats.de.md": ("Boote", "de"),
        "pt-br/a.md": ("Barcos", "pt"),
        "es/a.md": (ENGLISH, "en"),
        "it/a.md": ("Reset passwords quickly using admin console. Contact support staff.", "en"),
        "it/b.md": ("Apri la console e scegli Reset password.", "it"),
        "no-op/a.md": ("Handlers", "en"),
        "short.md": ("Bateau", "en"),
    }
    result = built({name: text for name, (text, _) in pages.items()})
    assert languages(result) == {name: language for name, (_, language) in pages.items()}


def test_the_option_comes_before_all(built):
    assert languages(built({"de/a.md": f"---\nlang: it\n---\n{ENGLISH}"}, language="fr")) == {"de/a.md": "fr"}


def test_a_page_is_read_in_the_encoding_that_it_has_or_declares(built):
    files = {
        "a.html": f'<meta charset="iso-8859-2"><p>{TEXTS["pl"]}'.encode("iso-8859-2"),
        "b.rst": TEXTS["fr"].encode("cp1252"),
        "c.md": TEXTS["ru"].encode("utf-16"),
    }
    assert built(files).lines() == [TEXTS["pl"], TEXTS["fr"], TEXTS["ru"]]
