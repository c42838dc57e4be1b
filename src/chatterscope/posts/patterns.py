"""What handles, addresses and links look like. Written for both Arrow's and Python's engines."""

UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}]"
LINK = r"(?i:https?:/\S*|\bwww\.\S+|\b(?:[a-z0-9-]{1,63}\.){1,4}[a-z]{2,6}/\S*)"

# Letters of the scripts that put spaces between words, so that an address ends where they do.
_LETTERS = "A-Za-zÀ-ÖØ-öø-\u036fΆ-ԯא-תؠ-ي\u0900-\u0963Ḁ-ỿ"
_ALNUM = f"[{_LETTERS}0-9_]"
_LABEL = f"[{_LETTERS}0-9_-]+"
_SERVER = rf"{_LABEL}(?:\.{_LABEL})+"
_MAILBOX = rf"(?:[A-Za-z]['’])?[{_LETTERS}0-9_.+-]+"
BEFORE_EMAIL = f"[^@{_LETTERS}0-9_.+-]"
EMAIL = f"{_MAILBOX}@{_SERVER}"

# Endings that are seldom a word that follows a full stop without its space.
TOP_LEVEL = (
    "com|org|net|edu|gov|mil|info|biz|io|app|dev|xyz|social|blue|blog|online|site|cloud|art|club"
    "|uk|eu|ca|au|nz|ie|fr|nl|ch|pl|pt|br|mx|ar|cl|ru|ua|tr|jp|kr|cn|tw|za|ng|ke|dk|fi|cz|gr|hu"
    "|ro|tv|fm|ly|gg|cc|co|ai|рф"
)

# A handle may have dots, hyphens and a server. But `@5.30pm` is a time, and a capital after a dot
# opens a sentence, unless the two words are like `@Jane.Doe`.
_PART = rf"(?:(?:-{_ALNUM}|\.[a-zß-öø-ÿа-я0-9_]){_ALNUM}*)"
MENTION = (
    r"[@＠](?:"
    rf"[A-Z][a-z]+\.[A-Z]{_ALNUM}*{_PART}*"
    rf"|[0-9]*[\pL_][\pL\pM\pN_]*{_PART}*"
    rf"|[0-9]+(?:{_PART}*\.[a-z]{{2,}}\b|[\pL\pM\pN_]*)"
    rf")(?:(?:\.{_LABEL})*@{_SERVER}|(?:\.{_LABEL})+\.(?:{TOP_LEVEL})\b)?"
)
# Handles that need no `@`: Reddit's, and those on Bluesky's own hosts.
BARE_HANDLE = (
    r"(?:/?u/[A-Za-z0-9_-]{3,20}\b"
    r"|(?i:[a-z0-9][a-z0-9.-]*\.(?:bsky\.(?:social|team)|brid\.gy|blacksky\.app)\b))"
)

_AT = "at|ät|arroba|arobase|chiocciola|собака"
_DOT = "dot|punto|ponto|punkt|nokta|kropka|точка"
_BRACKETED_AT = rf" ?[\[({{<] ?(?:{_AT}|@) ?[\])}}>] ?"
_SPELT_DOT = rf"(?: ?[\[({{<] ?(?:{_DOT}|point|punt|\.) ?[\])}}>] ?| (?:{_DOT}) )"
_ANY_DOT = rf"(?:{_SPELT_DOT}|\.)"
_PROVIDER = "gmail|hotmail|protonmail|gmx"
_ENDING = rf"(?:{TOP_LEVEL}|de|es|se)\b"
_NOT_THE = f"(?:{_ALNUM}{{3}}{_LABEL}|[a-su-z]{_LABEL}|t[^h ]{_ALNUM}*)"  # "at the dot com peak"
# A plain `at` is prose unless the rest is spelt out too, or names a mail provider.
SPELT_EMAIL = (
    rf"(?i:{_MAILBOX}(?:{_SPELT_DOT}{_LABEL}){{0,2}}(?:"
    rf"{_BRACKETED_AT}{_LABEL}(?:{_ANY_DOT}{_LABEL})+"
    rf"|(?: (?:{_AT}) | ?@ ?)(?:{_LABEL}{_ANY_DOT})*{_NOT_THE}{_SPELT_DOT}{_ENDING}"
    rf"| arobase {_LABEL} point {_LABEL}"
    rf"|(?: (?:{_AT}|@) |@ )(?:{_PROVIDER})(?:\.{_LABEL})+))"
)
SPELT_EMAIL_SIGN = rf"(?i:{_BRACKETED_AT}|{_SPELT_DOT}{_ENDING}| arobase | (?:{_PROVIDER})\.)"
