"""Text tables as people save them: the same observations as a clean file, or a message that names the cause."""

import pytest

from seqbayes.errors import LectureError
from seqbayes.lecture.lecture import Lecture

X, T = [4.5, 7.0, 12.25], [2.0, -4.5, 1200.5]
CLEAN = "speed,dist\n4.5,2\n7,-4.5\n12.25,1200.5\n"


@pytest.fixture
def read(tmp_path):
    def read(content, x=None, t=None, **options):
        path = tmp_path / "data.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        changes = {f"data.{key}": value for key, value in options.items()}
        return Lecture.load("prml").with_data(path, x, t).vary(changes).problem

    return read


SAME_TABLE = {
    "clean": CLEAN,
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "no final newline": CLEAN.strip(),
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "padded": CLEAN.replace(",", " , "),
    "trailing separators": CLEAN.replace("\n", ",,\n"),
    "empty first column": ",speed,dist\n,4.5,2\n,7,-4.5\n,12.25,1200.5\n",
    "semicolons": CLEAN.replace(",", ";"),
    "decimal commas": "speed;dist\n4,5;2\n7;-4,5\n12,25;1.200,5\n",
    "quoted decimal commas": 'speed,dist\n"4,5",2\n7,"-4,5"\n"12,25","1200,5"\n',
    "spaces and decimal commas": "speed dist\n4,5 2,0\n7,0 -4,5\n12,25 1200,5\n",
    "thousands": CLEAN.replace("1200.5", '"1,200.5"'),
    "narrow spaces": CLEAN.replace("1200.5", "1\u202f200.5"),
    "exponents": "speed,dist\n45e-1,+2.\n7E0,-.45e1\n12.25,1.2005E+03\n",
    "full width": "speed,dist\n４．５,２\n7,−4.5\n12.25,1200.5\n",
    "runs of spaces": "  speed   dist\n  4.5      2\n  7  -4.5 # wet road\n 12.25 1200.5\n",
    "aligning tabs": "speed\tdist\n4.5\t\t2\n7\t\t-4.5\n12.25\t1200.5\n",
    "markdown": "| speed | dist |\n|---|---|\n| 4.5 | 2 |\n| 7 | -4.5 |\n| 12.25 | 1200.5 |\n",
    "titles": "Braking, by speed\n2024,\nAuthor,Ezekiel\nYear,1930\n\n" + CLEAN,
    "tabs under prose": "Results of the run, March 2024\nSource: the lab; room 4\n" + CLEAN.replace(",", "\t"),
    "excel's sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "comments": "# from 1930, page 2\n" + CLEAN.replace("7,", "# 6,6\n7,"),
    "commented header": "\ufeff# speed   dist,\r\n" + CLEAN.partition("\n")[2],
    "units": CLEAN.replace("dist\n", "dist\n(mph),(ft)\n"),
    "empty rows": CLEAN.replace("\n", "\n\n,\n"),
    "footer": CLEAN + "\nSource: Ezekiel 1930\nchecked,twice\n",
    "repeated header": CLEAN.replace("7,", "speed,dist\n7,"),
    "write.table": '"speed" "dist"\n"1" 4.5 2\n"2" 7 -4.5\n"3" 12.25 1200.5\n',
    "write.table with names": "speed\tdist\nMazda RX4\t4.5\t2\nDatsun 710\t7\t-4.5\nValiant\t12.25\t1200.5\n",
    "write.csv": '"","speed","dist"\n"1",4.5,2\n"2",7,-4.5\n"3",12.25,1200.5\n',
    "missing": "speed,dist\nNA,1\n3,\n4.5,2\n#N/A,3\n7,-4.5\n5,nan\n12.25,1200.5\n",
}


@pytest.mark.parametrize("columns", [(None, None), ("SPEED", "dist")])
@pytest.mark.parametrize("form", SAME_TABLE)
def test_every_form_gives_the_same_observations(read, form, columns):
    problem = read(SAME_TABLE[form], *columns)
    assert (problem.x.tolist(), problem.t.tolist()) == (X, T)
    assert (problem.x_header, problem.t_header) == ("speed", "dist")


@pytest.mark.parametrize(
    "text",
    [
        "4.5,2\n7,-4.5\n12.25,1200.5",
        "4,5;2\n7;-4,5\n12,25;1200,5",
        "Braking\n4.5,2\n7,-4.5\n12.25,1200.5",
        "Results of the run, March 2024\nSource: the lab; room 4\n4,5 2,0\n7,0 -4,5\n12,25 1200,5",
        "NA,NA\n4.5,2\n7,-4.5\n12.25,1200.5",
        "# names that do not line up\n4.5 2\n7 -4.5\n12.25 1200.5",
    ],
)
def test_a_file_without_a_header_keeps_its_first_row(read, text):
    problem = read(text)
    assert (problem.x.tolist(), problem.t.tolist(), problem.x_header) == (X, T, None)


@pytest.mark.parametrize(
    ("encoding", "x", "t"),
    [
        ("cp932", "月", "日最高気温の平均(℃)"),
        ("cp1252", "Größe", "durée"),
        ("utf-8", "α", "β"),
        ("utf-8", "σ²", "Δt (µs)"),
        ("utf-8", "cost $5 <b> #1 50% // 講義", "a long header " * 9 + "ends"),
    ],
)
def test_headers_arrive_as_typed(read, encoding, x, t):
    problem = read((f"{x},{t}\n" + "1.5,-2.25\n" * 8).encode(encoding))
    assert (problem.x_header, problem.t_header) == (x, t)


def test_a_name_between_spaces_keeps_its_unit(read):
    problem = read("speed (mph)  dist [ft]\n4 2\n7 4\n")
    assert (problem.x_header, problem.t_header) == ("speed (mph)", "dist [ft]")


def test_any_encoding_can_be_named(read):
    assert read("рост,вес\n1,2\n".encode("koi8-r"), encoding="koi8-r").t_header == "вес"


def test_columns_by_name_or_number(read):
    text = 'id,note,2020,Dist\n1-105,"a, ""b""\nc",4.5,2\n1-106,,7,-4.5\nSMC,ok,12.25,1200.5\nTotal,,23.75,1198\n'
    for x, t in [("2020", "dist"), (3, "DIST"), ("3", "Dist")]:
        problem = read(text, x, t)
        assert (problem.x.tolist(), problem.t.tolist(), problem.x_header) == (X, T, "2020")


def test_years_as_column_names(read):
    problem = read("country,2019,2020\nPeru,1,2\nChad,3,4\n", "2019", "2020")
    assert (problem.x.tolist(), problem.t_header) == ([1, 3], "2020")


@pytest.mark.parametrize(
    ("text", "x", "role"),
    [
        ("country,2019,2020\nPeru,1,2\nChad,3,4\n", [1, 3], "the header"),
        ("Exports\nid,2019,2020\n7,1,2\n8,3,4\n", [1, 3], "the header"),
        (",2019,2020\n0,1,2\n1,3,4\n", [1, 3], "the header"),
        ("Gauss,1801,1855\nNoether,1907,1935\n", [1801, 1907], "an observation"),
        ("dose,10,20\n7,1,2\n8,3,4\n", [1, 3], "the header"),
        ("a,10,20\nb,1,2\nc,3,4\n", [10, 1, 3], "an observation"),
    ],
)
def test_a_first_row_that_could_be_a_header_is_never_read_silently(read, text, x, role):
    problem = read(text, 2, 3)
    assert problem.x.tolist() == x
    assert f"for {role}" in problem.messages[0]


def test_obvious_columns(read):
    assert read("y,note,x\n1,a,2\n").x.tolist() == [2]
    assert read(CLEAN, t="speed").x.tolist() == T


def test_skipped_rows_are_counted(read):
    problem = read("a b\n1 2\n2 -99.990\n3 NA\n4 ?\n5 6\n", missing=[-99.99, "?"])
    assert problem.x.tolist() == [1, 5]
    assert "read 2 rows; skipped 3 rows" in problem.messages[0]
    assert "lines 3 to 5" in problem.messages[0]


@pytest.mark.parametrize(
    ("text", "options", "x"),
    [
        ("a;b\n1.234;1\n2.345;2\n", {"decimal": ","}, [1234, 2345]),
        ("a;b\n1.234;1\n2.345;2\n", {"decimal": "."}, [1.234, 2.345]),
        ("a;b\n1.234;1.5\n2.345;2\n", {}, [1.234, 2.345]),
        ("a;b\n1,234;1,5\n2,345;2\n", {}, [1.234, 2.345]),
        ("a,b\n1.234,1\n2.345,2\n", {}, [1.234, 2.345]),
    ],
)
def test_three_digits_after_the_mark(read, text, options, x):
    assert read(text, **options).x.tolist() == x


@pytest.mark.parametrize(
    ("first", "second", "form"),
    [
        ("2024-01-01", "2024-07-02", None),
        ("2024-01-01T09:00+09:00", "2024-07-02 00:00:00", None),
        ("2024/1/1 0:00", "2024/7/2 0:00", None),
        ("2024年1月1日", "2024年7月2日", None),
        ("01.01.2024", "02.07.2024", None),
        ("1 Jan 2024", "2 Jul 2024", None),
        ("01/01/2024", "02/07/2024", "%d/%m/%Y"),
        ("1/1/24", "7/2/24", "%m/%d/%y"),
        ("20240101", "20240702", "%Y%m%d"),
    ],
)
def test_dates_become_decimal_years(read, first, second, form):
    problem = read(f"day,level\n{first},1\n{second},2\n", date_format=form)
    assert problem.x_is_date
    assert problem.x.tolist() == [2024.0, 2024.5]


def test_one_date_settles_the_order_of_day_and_month(read):
    assert read("d,t\n7/2/2024,1\n7/13/2024,2\n").x[0] == read("d,t\n2/7/2024,1\n13/7/2024,2\n").x[0] == 2024.5


@pytest.mark.parametrize("cell", ["abc", "inf", "1e999", "1_000", "10²", "0x10", "12%", "$5", "TRUE", "1 2", "<5", "-"])
@pytest.mark.parametrize("line", [2, 3, 4])
def test_a_cell_that_is_not_a_number_is_named(read, cell, line):
    lines = CLEAN.splitlines()
    lines[line - 1] = f"1,{cell}"
    with pytest.raises(LectureError) as error:
        read("\n".join(lines))
    assert f'data.csv: column 2 "dist": "{cell}" on line {line}' in str(error.value)


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("", {}, "empty"),
        ("speed,dist\n", {}, "no rows"),
        (bytes(range(256)) * 4, {}, "binary"),
        (b"\xd0\xcf\x11\xe0" + bytes(64), {}, "damaged or has a password"),
        ("x\n1\n2\n", {}, "only one column"),
        ("rownames,speed,dist\n1,4,2\n", {}, '--x and --t.*1 "rownames", 2 "speed", 3 "dist"'),
        (CLEAN, {"x": "sped"}, 'no column "sped".*Did you mean "speed"'),
        (CLEAN, {"x": 3}, "no column 3"),
        (CLEAN, {"x": 1, "t": "speed"}, "both column 1"),
        ("a,a,b\n1,2,3\n", {"x": "a", "t": "b"}, "Several columns"),
        ("a,b\n1,NA\n2,NA\n", {}, "No row has both"),
        ("1,oops\n2,3\n4,5\n", {}, '"oops" on line 1'),
        ("a;b\n1.234;1\n", {}, "could be 1.234 or 1234.*data.decimal"),
        ('a,b\n"1,234",1\n', {}, "could be 1234 or 1.234.*data.decimal"),
        ("a;b\n1.5;1\n2.5;1\n2,5;2\n", {}, "line 4 has a different decimal mark"),
        ("a,b\n4,5,2\n7,25,3\n", {}, "Line 2 has 3 cells"),
        ("a b c\n1 2 3\n4 6\n7 8 9\n", {"x": "a", "t": "b"}, "Line 3 has 2 cells"),
        ('a,b,c\n1,2,"x\n3,4,y\n', {"x": 1, "t": 2}, "line 2 is not closed"),
        ('a,b,c\n1,2,"\n3,4,"\n5,6,z\n', {"x": 1, "t": 2}, "line 2 is not closed"),
        ("d,t\n01/02/2024,1\n03/04/2024,2\n", {}, "day or the month first.*data.date_format"),
        ("d,t\n2024-01-05,1\n2024-02-30,2\n", {}, "line 3 is not a date"),
        ("d,t\n1/2/24,1\n", {}, "four-digit year"),
        (CLEAN, {"encoding": "klingon"}, "data.encoding"),
        ("a,b\n1e200,1\n2,3\n", {}, "too large"),
    ],
)
def test_refusals_name_the_cause(read, content, options, message):
    with pytest.raises(LectureError, match=message):
        read(content, **options)


def test_the_limits_on_rows_and_size(read, tmp_path):
    assert read("x,t\n" + "1,2\n3,5\n" * 50_000).n == 100_000
    for text in ("1,2\n" * 100_001, "1,2\n" * 1_000_000):
        with pytest.raises(LectureError, match="100,000 rows"):
            read(text)
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(51_000_000)
    with pytest.raises(LectureError, match="limit is 50 MB"):
        _ = Lecture.load("prml").with_data(tmp_path / "huge.csv").problem
