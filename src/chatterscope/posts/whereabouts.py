"""How posts spell a spot or a way to call: coordinates, addresses, check-ins and phone numbers.

These patterns look behind and ahead, so they need the `regex` package.
"""

# A number's edges. Letters of other scripts may touch it, as Japanese leaves no spaces.
_START = r"(?<![\dA-Za-z_$€£¥#]|\d[.,:/-])"
_END = r"(?![\dA-Za-z_%]|[.,:/-]\d)"
_SIGN = "[-+−–]?"

_DEGREES = r"\d{1,3}(?:[.,]\d+)?"
_SIXTIETHS = r"""\d\d?(?:[.,]\d+)?(?: ?(?:''|['′’"″”]))?"""
_ANGLE = rf"{_SIGN}{_DEGREES} ?[°º˚](?: ?{_SIXTIETHS}){{0,2}}"
_FINE_ANGLE = rf"{_SIGN}\d{{1,3}} ?[°º˚] ?\d\d?(?:[.,]\d+)? ?['′’](?: ?{_SIXTIETHS})?"
_PLAIN_ANGLE = r"\d{1,3}(?:[.,]\d{2,}|(?:[ :]\d\d?){1,2}(?:\.\d+)?)"
_ANY_ANGLE = f"(?:{_ANGLE}|{_PLAIN_ANGLE})"
_AXIS = r"\b(?i:lat(?:itud[eo]?)?|lon(?:g|gitud[eo]?)?|lng|enlem|boylam|широта|долгота)\b\W{0,4}"
COORDINATES = [
    rf"{_AXIS}{_DEGREES}°?(?: ?[NSEW]\b)?\W{{1,4}}{_AXIS}{_DEGREES}°?(?: ?[NSEW]\b)?",
    rf"{_AXIS}\d{{1,3}}[.,]\d{{3,}}°?",
    rf"{_START}{_ANY_ANGLE} ?[NSK][ ,;/]*{_ANY_ANGLE} ?[EWOLDB]\b",
    rf"\b[NS] ?{_ANY_ANGLE}[ ,;/]*[EWO] ?{_ANY_ANGLE}",
    rf"{_START}{_FINE_ANGLE}(?: ?[NSEW]\b)?",
    rf"{_START}{_SIGN}\d{{1,3}}[.,]\d{{3,}} ?(?:°(?: ?[NSEW]\b)?|[NSEW]\b)",
    rf"(?:geo:)?{_START}{_SIGN}\d{{1,3}}\.\d{{3,}}°?[ ,;/|，]{{1,3}}{_SIGN}\d{{1,3}}\.\d{{3,}}°?",
    rf"{_START}{_SIGN}\d{{1,3}},\d{{4,}}[ ,;/]{{1,3}}{_SIGN}\d{{1,3}},\d{{4,}}",
    rf"{_START}{_SIGN}\d\d?\.\d\d+, ?[-−]\d{{1,3}}\.\d\d+",
    rf"{_START}{_SIGN}\d{{1,3}}\.\d{{5,}}",
    r"\b[2-9CFGHJMPQRVWX]{4,8}\+[2-9CFGHJMPQRVWX]{2,3}\b",  # a plus code
    r"///\pL+\.\pL+\.\pL+",  # what3words
    r"\b\d\d?[C-X] \d{6}(?: ?m?E)? \d{7}(?: ?m?N)?\b",  # UTM
]

_GAP = r"[ .\-‐‑–－]"
_DATE = r"\d\d?[-./]\d\d?[-./](?:\d{4}|\d\d(?![-./]?\d))"
_CALL = r"(?i:\b(?:call|text|tel|tél|tlf|telefon[oe]?|teléfono|phone|cell|fax|whatsapp|тел)\b)"
PHONES = [
    rf"(?<![\dA-Za-z])[+＋] ?\d(?:[ .()\-–]{{0,2}}\d){{7,14}}{_END}",
    rf"{_START}(?:\d{_GAP}?)?\(\d{{2,5}}\){_GAP}?\d(?:{_GAP}?\d){{5,8}}{_END}",
    rf"{_START}(?:1{_GAP})?\d{{3}}(?:{_GAP}{{1,3}}|/)\d{{3}}{_GAP}{{0,3}}\d{{4}}{_END}",
    rf"{_START}(?:1{_GAP})?8\d\d-(?=[\d-]*[A-Z])[A-Z\d][A-Z\d-]{{5,10}}[A-Z\d]\b",
    rf"{_START}(?!{_DATE})[0０٠۰](?!00)\d(?:(?:{_GAP}|/)?\d){{7,11}}{_END}",
    rf"{_START}(?:[78]{_GAP})?\d{{3}}{_GAP}\d{{2,3}}{_GAP}\d\d{_GAP}\d\d{_END}",
    rf"{_START}(?:1\d\d{_GAP}\d{{4}}{_GAP}\d{{4}}|[6-9]\d{{4}}[ -]\d{{4,5}}(?<!00)){_END}",
    rf"{_START}\d{{10,13}}(?<!0000){_END}",
    rf"{_START}[2-9]\d\d-\d{{4}}(?<!\d\d0-\d\d\d0){_END}",  # round numbers are a range
    rf"(?=\d)(?<={_CALL}(?: me| us)?(?: at| on)?\W{{0,3}})(?!{_DATE})\d(?:{_GAP}?\d){{6,11}}{_END}",
]

_HOUSE = r"\d{1,5}(?:[-/]\d{1,4})?[A-Za-z]?(?![\dA-Za-z%]|[.,:]\d)"
_NAME = r"\p{Lu}[\pL'’.-]{0,30}"
_ORDINAL = r"\d{1,3}(?i:st|nd|rd|th)"
_FLAT_WORD = (
    r"\b(?i:apt|apartment|flat|unit|suite|ste|floor|fl|room|rm|apto|appt|piso|depto|wohnung|whg"
    r"|daire|kat|lok|кв|корп)"
)
_FLAT = (
    rf"(?:{_FLAT_WORD}[.:]? ?#?(?:\d{{1,4}}-?[A-Za-z]?|[A-Z]\d{{0,3}})\b"
    rf"|#\d{{1,4}}[A-Za-z]?\b|\d\d?[ºª°](?: ?[A-Z]\b)?)"
)
_TOWN = rf"{_NAME}(?: {_NAME}){{0,2}}"
_BRITISH_CODE = r"\b[A-Z]{1,2}\d[A-Z\d]? \d[ABD-HJLNP-UW-Z]{2}\b(?<!\d[AP]M|\dRD|\dND|\dST|\dTH)"
_CANADIAN_CODE = r"\b[A-Z]\d[A-Z] \d[A-Z]\d\b"
_POSTCODE = r"(?:\d{5}(?:-\d{3,4})?|\d{4} ?[A-Z]{2}|\d\d-\d{3}|\d{3} \d\d|\d{6})\b"
_AFTER_STREET = (
    rf"(?:\.?,? {_FLAT}){{0,3}}"
    rf"(?:\.?,? (?:(?:{_TOWN},? ){{0,2}}(?:{_BRITISH_CODE}|{_CANADIAN_CODE})"
    rf"|{_POSTCODE} {_NAME}|(?:{_TOWN},? ){{0,2}}{_POSTCODE}|{_TOWN},? [A-Z]{{2,3}} \d{{4}}\b))?"
)
_STREET = "street|st|avenue|ave|road|rd|boulevard|blvd|pkwy|ln"
# These are everyday words too, so they count only as part of a name in capitals.
_WORDLIKE_STREET = (
    "Drive|Dr|Lane|Court|Ct|Place|Pl|Way|Terrace|Ter|Parkway|Highway|Hwy|Turnpike|Tpke|Plaza"
    "|Square|Sq|Circle|Crescent|Close|Gardens|Mews|Av"
)
_NOT_A_NAME = (
    r"(?!(?i:the|a|an|of|on|in|at|to|for|and|or|by|my|your|our|this|that|is|are|was|with|up"
    r"|down|off|am|pm|min(?:ute)?s?|h(?:ou)?rs?|days?|weeks?|years?|miles?|blocks?|people|more"
    r"|against|vs|near|from|times?|ways?|new(?! [yj])|dead|killed|injured|train|wall street)\b)"
)
_STREET_NAME = rf"(?:{_NOT_A_NAME}(?:\pL[\pL'’.-]{{0,30}}|{_ORDINAL}|\d{{1,3}}(?= (?i:st|ave))) )"
_LINK_WORD = r"(?:d[aeiou]s?|del|della|dei|la|las|los|le|les|el)"
_LATIN_NAME = (
    rf"(?:{_LINK_WORD} |[dl]['’]){{0,2}}{_NAME}(?: (?:{_LINK_WORD} ){{0,2}}{_NAME}){{0,3}}"
)
_NUMBERED = rf",? (?:(?i:n[oº°r]|núm)[.:]? ?|#)?(?!(?:19|20)\d\d\b){_HOUSE}"
_STREETS = [
    rf"{_START}{_HOUSE},? {_STREET_NAME}{{1,3}}(?i:{_STREET})\b(?: [NS][EW]\b)?",
    rf"{_START}{_HOUSE},? (?:(?=[\p{{Lu}}\d]){_STREET_NAME}){{1,3}}"
    rf"(?:{_WORDLIKE_STREET}|{_WORDLIKE_STREET.upper()})\b(?! \p{{Lu}}\p{{Ll}}+ \p{{Ll}})",
    rf"{_START}{_HOUSE} (?:(?:[NSEW]\.?|West|East) )?(?:Broadway|Bowery|Avenue [A-Z])\b",
    rf"{_START}{_HOUSE} (?:[NSEW]\.?|(?i:west|east)) ?{_ORDINAL}\b(?: (?i:{_STREET})\b)?",
    rf"{_START}{_HOUSE}(?: bis| ter)?,? (?i:rue|avenue|boulevard|bd|chemin|impasse|allée|quai)"
    rf" (?:{_LATIN_NAME}|(?:{_LINK_WORD} ){{1,2}}\pL+)",
    r"\b(?:(?i:calle|avenida|avda\.|paseo|carrera|rua|travessa|viale|piazza|ulica|ul\.|aleja)"
    rf"|Av\.|C/|Plaza(?= de| Mayor)|Corso|Rue|Via(?! \p{{Lu}}\p{{Lu}})) "
    rf"(?:{_LATIN_NAME}|\d{{1,3}}){_NUMBERED}",
    rf"\b(?i:calle|avenida|rua) (?:\pL+ ){{0,2}}\pL+ (?i:n[oº°]|número)\.? ?{_HOUSE}",
    r"\b(?:\pL[\pL-]{2,30}(?:stra(?:ß|ss)e|str\.|gasse|straat|gracht|gatan|vägen|veien|katu)"
    rf"|{_NAME}(?:weg|platz|allee|damm|laan|plein|vej|gade)"
    rf"|{_NAME}[ -](?:Stra(?:ß|ss)e|Str\.|Weg|Platz|Allee)){_NUMBERED}",
    rf"\b(?:{_NAME} (?i:mah(?:allesi)?)\.?,? )?(?:\pL+|\d+\.?) "
    rf"(?i:cad(?:desi)?|cd|sok(?:ak|ağı)?|sk|bulvarı)\b\.? ?(?i:no)[.:]{{0,2}} ?{_HOUSE}",
    r"\b(?i:ул\.|улиц[аеы]|проспект|пр-т|пер\.|переулок|вул\.) ?\pL[\pL-]+(?: \p{Lu}\pL+)?,? "
    rf"(?:д\. ?|дом )?{_HOUSE}",
    rf"\b(?i:p\.? ?o\.? box|postfach|apartado) {_HOUSE}",
]
ADDRESSES = [
    rf"(?:{_FLAT},? )?(?:{'|'.join(_STREETS)}){_AFTER_STREET}",
    rf"{_BRITISH_CODE}|{_CANADIAN_CODE}|〒 ?\d{{3}}-\d{{4}}",  # each is a few houses
    r"\b(?i:apt|apto)\.? ?#?\d{1,4}[A-Za-z]?\b",
    r"\p{Han}{0,12}\d+丁目[\d番地号\-－−ー]*\d[番地号]*|\p{Han}{1,12}[路街]\d+[号號]",
]

# A venue's name has no end of its own, so the rest of its line goes, but for closing hashtags.
_VENUE = r"[^\n]*?(?=(?: #\w+)* *(?:\n|$))"
_CLOCK = r"\d\d?(?::\d\d| ?(?i:[ap]m?)(?:[ECMP][SD]?T)?\b|\b(?! \p{Lu}))"
_I_AM_AT = r"I['’]?m at|estoy en|estou em|je suis à|ich bin (?:bei|im)|sono a|ik ben bij|я в"
CHECK_INS = [
    r"\((?:@ |(?:at|en|em|bei|в) (?=[\p{Lu}@]))(?:[^()\n]|\([^()\n]*\))*\)?",
    r"\[pic\]:?",
    r"(?<=\b[RM]T )@ \w+",  # a handle with a stray space
    rf"(?:(?<!\S)@ (?![$€£]|{_CLOCK})|[—–] ?at |📍){_VENUE}",
    rf"(?i:\bI['’]?m at) (?=[\p{{Lu}}\d@]){_VENUE}",
    rf"(?<=^|\n)(?i:{_I_AM_AT}) (?=[^\n]*https?:){_VENUE}",
    rf"(?<=\b(?i:became|as|now|I['’]m|am) )the mayor of {_VENUE}",
    rf"(?i:\bchecked[ -]in (?:at|to(?= (?-i:[\p{{Lu}}@])))|\bposted a (?:photo|video) at"
    rf"|\bacab[ao] de publicar (?:un|um)a? (?:foto|v[ií]deo) e[nm]) {_VENUE}",
]
