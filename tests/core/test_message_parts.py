from aah_app.core.message_parts import printable


def test_what_could_steer_a_terminal_is_spelt_out():
    assert printable("a\x1b[2Jb\x9bc\u202ed\u2028e\ud800\n") == r"a\x1b[2Jb\x9bc\u202ed\u2028e\ud800\n"
    assert printable("a\r\nb", keep="\n") == "a\\r\nb"


def test_other_text_stays_as_typed():
    text = "12\xa0km, 日本\u3000語, می\u200cخواهم, 👩\u200d🔬"
    assert printable(text) == text
