"""Which library call reads task files rightly, whatever they were saved as?

Each model-written request goes into four files: a one-row CSV, a three-row CSV, a short YAML scenario, and the last row
under 300 rows of English. A file counts only if every character comes back. Needs `pip install charset-normalizer`.
"""

from collections import Counter

import chardet
from charset_normalizer import from_bytes

from aah_app.reading.text import ENCODINGS

WESTERN = """\
When does the café open? | Find José García's booking. | Send £20 to Zoë.
Is it 5 °C in Malmö? | What’s the “best” route – by train? | It costs 12 € at Müller's.
Book a table in São Paulo. | Is the piñata in stock? | Track Søren's parcel to Århus.
Où est l’hôtel le plus près ? | Réserve une chambre à Genève. | Quel temps fera-t-il à Noël ?
Wie groß ist die Wohnung? | Wann öffnet die Bäckerei? | Überweise 30 € für die Miete.
¿Cuándo sale el próximo tren? | Envía el paquete a Logroño. | ¿Qué día es mañana?
Qual é a previsão para amanhã? | Onde fica a estação? | Não há ônibus à noite?
När går nästa tåg? | Hvornår åbner butikken på Ærø? | Perché è chiuso il caffè?"""
OTHERS = {
    "Central European": """\
cp1250 Kdy odjíždí příští vlak do Brna? | Kolik stojí zpáteční jízdenka? | Najdi účet paní Dvořákové.
cp1250 Kiedy otwierają pocztę? | Wyślij książkę do Łodzi. | Jaka będzie pogoda w Gdańsku?
cp1250 Mikor indul a következő vonat? | Foglalj szobát Győrben. | Milyen idő lesz hétfőn?
cp1250 Kada počinje večernja predstava? | Pošalji račun Đurđi. | Koľko stojí ďalší lístok?""",
    "Cyrillic": """\
cp1251 Когда открывается почта? | Найди мой заказ. | Какая погода в Казани?
cp1251 Коли відправляється потяг? | Знайди рахунок Олени. | Колко струва билетът?""",
    "Turkish": """\
cp1254 Sonraki tren ne zaman kalkıyor? | İzmir'de hava nasıl? | Ayşe'nin siparişini bul.
cp1254 Mağaza kaçta açılıyor? | Yarın yağmur yağacak mı? | Çarşamba günü için oda ayır.""",
    "Japanese": """\
cp932 郵便局は何時に開きますか。 | 東京の天気は？ | 荷物を追跡してください。
cp932 次の電車はいつですか。 | 田中さんの予約を探して。 | ホテルの料金を教えて。""",
    "Other": """\
cp1253 Πότε φεύγει το πλοίο; | Βρες την κράτησή μου. | Τι καιρό κάνει στην Αθήνα;
cp1255 מתי נפתח הדואר? | מצא את ההזמנה שלי. | מה מזג האוויר בחיפה?
cp1256 متى يفتح مكتب البريد؟ | ابحث عن طلبي. | كيف الطقس في عمان؟
cp1257 Kada išvyksta traukinys į Kauną? | Kāds laiks būs Rīgā? | Surask mano užsakymą.
gb18030 邮局几点开门？ | 查找我的订单。 | 北京明天天气怎么样？
cp950 郵局幾點開門？ | 查詢我的訂單。 | 台北明天天氣如何？
cp949 우체국은 몇 시에 엽니까? | 내 주문을 찾아 주세요. | 서울 날씨는 어때요?""",
}
_ENGLISH = "".join(f"t{n},Which depot has parcel PX-{n}?,track_parcel,code=PX-{n}\n" for n in range(300))


def files(requests: list[str]) -> list[str]:
    head, texts = "id,query,tool,arguments\n", []
    rows = [f"r{number},{request},look_up,item={number}\n" for number, request in enumerate(requests)]
    for at, request in enumerate(requests):
        scenario = f"format: 1\ntools_from: tools.py\ntasks:\n  - id: first\n    query: {request}\n    calls: look_up\n"
        texts += [head + rows[at], head + "".join(rows[at:] + rows[:at]), scenario, head + _ENGLISH + rows[at]]
    return texts


def cases() -> list[tuple[str, str, bytes]]:
    lines = [("Western", "cp1252", line) for line in WESTERN.split("\n")]
    lines += [(group, *line.split(" ", 1)) for group, text in OTHERS.items() for line in text.split("\n")]
    found = []
    for group, encoding, line in lines:
        for text in files(line.split(" | ")):
            found += [(group, text, text.encode(encoding)), ("UTF-8", text, text.encode())]
        found += [("UTF-16", text, text.encode(wide)) for wide in ("utf-16", "utf-16-le") for text in files([line])]
    return found


CALLS = {
    "chardet": lambda data: data.decode(chardet.detect(data)["encoding"] or "ascii", "replace"),
    "chardet, held to AAH's list": lambda data: data.decode(
        chardet.detect(data, include_encodings=ENCODINGS)["encoding"] or "ascii", "replace"
    ),
    "charset-normalizer": lambda data: str(from_bytes(data).best()),
    "charset-normalizer, held to that list": lambda data: str(from_bytes(data, cp_isolation=list(ENCODINGS)).best()),
}

if __name__ == "__main__":
    trial = cases()
    totals = Counter(group for group, _, _ in trial)
    print("| Call |", " | ".join(f"{group} ({count})" for group, count in totals.items()), "|")
    for name, read in CALLS.items():
        right = Counter(group for group, text, data in trial if read(data) == text)
        print(f"| {name} |", " | ".join(str(right[group]) for group in totals), "|")
