"""Shared texts lead to no person, post or spot, and are otherwise as they were written."""

import time

import pyarrow as pa
import pytest

from chatterscope.posts.masking import masked

PERSONAL = """
janedoe.bsky.social
jane-doe.co.uk
janedoe.de
JaneDoe.com
www.example.org
https://t.co/x?a=1
t.me/jane
u/Jane_Doe84
/u/jane-doe
josé.garcía@correo.es
иван@почта.рф
jane [at] uni [dot] edu
jane(at)uni.de
jane dot doe at gmail dot com
juan arroba correo punto es
jane at gmail.com
did:plc:abcdefghijklmnopqrstuvwx
917-555-0142
(917) 555-0142
917.555.0142
1-800-555-0142
1-800-FLOWERS
9175550142
555-0142
+44 20 7946 0958
+49 (0)30 901820
+905321234567
0532 123 45 67
06 12 34 56 78
06.12.34.56.78
020 7946 0958
030/9018200
(11) 91234-5678
8 (912) 345-67-89
090-1234-5678
０９０－１２３４－５６７８
٠٥٠١٢٣٤٥٦٧
612 34 56 78
40.7128° N, 74.0060° W
40.71°N 74.01°W
N40.7128 W74.0060
lat: 40.712800, long: -74.006000
latitude=40.71 longitude=-74.01
40.7128, -74.0060
-33.868 151.209
40,7128; -74,0060
geo:40.7128,-74.0060
40°44'54N 73°59'08W
40° 42′ 46″ N, 74° 0′ 22″ W
N 40° 42.768 W 074° 00.360
40 42 46 N 74 00 22 W
87G7PX7V+4H
///filled.count.soap
18T 583959 4507351
42 Elm Street Apt 3B
42 elm street, apt. 3b
42 Elm St #3, Brooklyn, NY 11201
350 W 42nd St
350 5th Ave
12-34 Queens Blvd
1600 Pennsylvania Avenue NW
1515 Broadway
Flat 2, 221B Baker Street, London NW1 6XE
SW1A 1AA
PO Box 123
Hauptstraße 5, 10115 Berlin
Berliner Str. 12a
Kerkstraat 12, 1017 GC Amsterdam
Storgatan 5
12 rue de la Paix, 75002 Paris
Calle Mayor 5, 3º B
Rua das Flores, 123, apto 4
Via Roma 10
ul. Długa 5/7
Atatürk Cad. No: 12 Daire 3
ул. Ленина, д. 5, кв. 12
西新宿2丁目8-1
(@ Joe's Pizza w/ 2 others)
(at Elm Flats)
"""
ORDINARY = """
the 7 train to pier 17 with covid-19 and H1N1
on 2012-10-29 at 10:30, 10/29/2012, 29.10.2012 or 01.02.2020 10.30
01-02-2020 12:00 and 2012-2013, 2019 2020 2021
$1,299.99 or 1.299,99 € for 1 000 000 people, 300 000 000 in all
100-1000 cases, 250-1500 mg, won 102-98, up +1.5 or +100 000
it is 40° F, 72°, 98.6 and 30° N of here
3.141 and 2.718, 1,250 2,500
a 5 minute drive, 2 blocks down the street, 3 cars on the road, 10 Wall Street bankers
in 2nd place, 24 hour road trip, the 2012 Main Event
flooding on 5th Avenue and Elm Street
I'm at a loss, and the mayor of New York is at home
meet @ 5 or @ $20
went home.It was dark.so tired.no power, e.g. in the U.S.
@user look at the dot com boom (at least 5 times) and/or w/ you
5 ways to rue the day via CNN 2012
they checked in to see how we were
it lasted so long 12.5 hours
地震です。震度5、3月11日
"""


def one(text):
    return masked(pa.array([text]))[0]


@pytest.mark.parametrize("piece", PERSONAL.strip().splitlines())
def test_what_is_personal_gives_way_to_a_mark(piece):
    assert one(f"fever {piece} and cough") == "fever […] and cough"


@pytest.mark.parametrize("text", ORDINARY.strip().splitlines())
def test_ordinary_text_stays(text):
    assert one(text) == text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("hi @dr.jane-doe.co.uk, @jo@toot.example and ＠jo", "hi @user, @user and @user"),
        ("I’m at Home (Queens) http://4sq.com/x", "[…]"),
        ("I just became the mayor of Elm Flats on @user!", "I just became […]"),
        ("so ill @ Elm Flats http://instagr.am/p/x #flu", "so ill […] #flu"),
        ("ill — at Elm Flats", "ill […]"),
        ("Acaba de publicar una foto en Casa Pepe", "[…]"),
        ("Estoy en Casa Pepe en Madrid https://t.co/x", "[…]"),
        ("call 555 0142 or tel: 612345678", "call […] or tel: […]"),
        ("電話は090-1234-5678です", "電話は[…]です"),
        ("ill\nagain http://t.co/a http://t.co/b", "ill again […]"),
        (None, ""),
    ],
)
def test_kinds(text, expected):
    assert masked(pa.chunked_array([[text]], pa.string())) == [expected]
    assert one(expected) == expected


def test_a_long_text_is_cut_with_a_mark_after_masking():
    text = one("word " * 78 + "917-555-0142 " + "more " * 50)
    assert len(text) <= 400 and text.endswith("[…]") and "917" not in text
    assert one("x" * 400) == "x" * 400
    assert one("震" * 401) == "震" * 396 + " […]"


@pytest.mark.parametrize("unit", ["a", "1", "1 ", "a.", "a-", "(at ", "A ", "a dot ", "1.", "@"])
def test_no_text_is_slow(unit):
    start = time.process_time()
    one("@a" + unit * 50_000)
    assert time.process_time() - start < 1
