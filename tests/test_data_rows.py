"""A table is read as its owner sees it: units, summaries, ids, odd headers, and the rows that she asks for."""

import numpy as np
import pytest

from seqbayes import Lecture, LectureError

ROWS = "A,1,2.1\nB,2,3.9\nC,3,6.2\nD,4,7.8\n"
HEAD = "sample,dose,growth\n"
POINTS = [[1, 2, 3, 4], [2.1, 3.9, 6.2, 7.8]]


@pytest.fixture
def read(tmp_path):
    def read(content, x=None, t=None, name="data.csv", **options):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return Lecture.load("prml").with_data(tmp_path / name, x, t).vary({"data": options}).problem

    return read


def points(problem):
    return [problem.x.tolist(), problem.t.tolist()]


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        (ROWS + "Mean,2.5,5\nSD,1.29,2.51\n", "lines 6, 7"),
        (ROWS + "\nAverage:,2.5,5\nStd. Dev.,1.29,2.51\nn,4,4\nChecked by me\n", "lines 7 to 9"),
        (ROWS + "Median,2.5,5.05\nQ1,1.75,3.45\nCount,4,4\n", "lines 6 to 8"),
        (ROWS + "Mean ± SD,2.5 ± 1.3,5 ± 2.5\n", "line 6"),
        (ROWS + "Min,1,2.1\nMax,4,7.8\n", "lines 6, 7"),
        (ROWS + "Mittelwert,2.5,5\nStandardabweichung,1.29,2.51\n", "lines 6, 7"),
        (ROWS + "平均,2.5,5\n標準偏差,1.29,2.51\n", "lines 6, 7"),
        (ROWS + "Keskiarvo,2.5,5\nHajonta,1.29,2.51\n", "lines 6, 7"),
        (ROWS + "Mean (n=4),2.5,5\n", "line 6"),
        (ROWS + ",10,20\n", "line 6"),
        (ROWS + "Razem,10,20\n", "line 6"),
        ("Total,10,20\n" + ROWS, "line 2"),
        (ROWS.replace("C,", "Subtotal,3,6\nC,") + "Subtotal,7,14\nGrand total,10,20\n", "lines 4, 7, 8"),
        (ROWS.replace("C,", "Mean,1.5,3\nSD,0.7,1.3\nC,") + "Mean,3.5,7\nSD,0.7,1.1\n", "lines 4, 5, 8, 9"),
        (ROWS.replace("C,", ",Mean,3\nC,"), "line 4"),
    ],
)
def test_summary_rows_are_left_out_and_reported(read, text, lines):
    problem = read(HEAD + text, "dose", "growth")
    assert points(problem) == POINTS
    assert f"totals, statistics or notes ({lines})" in problem.messages[0]


@pytest.mark.parametrize(
    "names", [("Poor", "Average", "Good", "Average"), ("NY", "SD", "TX", "WA"), ("Ann", "Bo", "Cy", "Max")]
)
def test_a_name_that_looks_like_a_statistic_stays(read, names):
    text = HEAD + "".join(f"{name},{x},{t}\n" for name, x, t in zip(names, *POINTS, strict=True))
    assert points(read(text, "dose", "growth")) == POINTS


def test_a_row_that_may_be_a_summary_is_kept_and_named(read):
    assert "kept line 6" in read(HEAD + ROWS + "SD,1.29,2.51\n", 2, 3).messages[0]
    proportional = read("1,2\n2,4\n3,6\n4,8\n10,20\n")
    assert proportional.n == 5 and "kept line 5" in proportional.messages[0]


@pytest.mark.parametrize("separator", [",", ";", "\t", " "])
def test_rows_that_start_with_a_hash(read, separator):
    text = "run,load,length\n#1,50,11.9\n#2,100,14.2\n#3,150,15.6\n4,200,17.4\n5,250,19.9\n".replace(",", separator)
    problem = read(text, "load", "length")
    assert problem.x.tolist() == [200, 250]
    assert "lines 2 to 4" in problem.messages[0] and "data.comment" in problem.messages[0]
    assert read(text, "load", "length", comment=False).n == 5
    assert read("# Springs\n" + text.replace("\n4", "\n#4").replace("\n5", "\n#5"), "load", "length").n == 5


def test_comments_are_counted(read):
    assert "passed over 2 lines" in (message := read("# a\n# b\nx,t\n1,2\n# c\n3,4\n").messages[0])
    assert "skipped 1 comment (line 5)" in message


WIDE = """\
"Source","Made up",

"Updated","2024-06-28",

"Country","Code","2018","2019","2020","Total",
"Aland","ALA","71.2","71.6","70.9","1",
"Borland","BOR","64.0","","64.1","2",
"Corland","COR","80.3","80.5","79.7","3",
"""


@pytest.mark.parametrize("columns", [(3, 5), ("2018", "2020"), ("2018", 5)])
def test_a_header_of_years_under_titles(read, columns):
    problem = read(WIDE, *columns)
    assert points(problem) == [[71.2, 64, 80.3], [70.9, 64.1, 79.7]]
    assert (problem.x_header, problem.t_header) == ("2018", "2020")


@pytest.mark.parametrize("name", ["Borland", "bor"])
def test_one_row_of_a_wide_table(read, name):
    problem = read(WIDE, row=name)
    assert points(problem) == [[2018, 2020], [64, 64.1]]
    assert "(column 4)" in problem.messages[0] and '6 "Total"' in problem.messages[0]


def test_a_wide_table_headed_by_doses_or_dates(read):
    assert points(read("who,10,20,40\nAl,1,2,3\nBo,4,5,7\n", row="Bo")) == [[10, 20, 40], [4, 5, 7]]
    assert read("who,5 mg,10 mg\nAl,1,2\nBo,4,5\n", row="Al").x_unit == "mg"
    assert read("who,2024-01-01,2024-07-02\nAl,1,2\nBo,4,5\n", row="Al").x.tolist() == [2024, 2024.5]
    assert read("who,X2019,2020 [YR2020]\nAl,1,2\nBo,4,5\n", row="Al").x.tolist() == [2019, 2020]
    assert read("who,2020Q1,2020Q2\nAl,1,2\nBo,4,5\n", 2, 3).x.tolist() == [1, 4]
    twice = "who,what,2001,2002\nAl,height,1,2\nAl,weight,4,5\n"
    assert read(twice, row="Al", where={"what": "weight"}).t.tolist() == [4, 5]
    with pytest.raises(LectureError, match=r"lines 2, 3.*data\.where"):
        read(twice, row="Al")


BIRDS = """\
kind,Bill.Length,mass,seen
Adelie,39,3750,2023-05-01
Gentoo,46,5200,2024-02-01
adelie,41,3800,2024-03-01
Rock,NA,1,NA
"""


@pytest.mark.parametrize(
    ("where", "x"),
    [
        ({"KIND": "Adelie"}, [39, 41]),
        ({"kind": ["Gentoo", "Rock"]}, [46]),
        ({"Bill.Length": [41, 46]}, [46, 41]),
        ({"seen": ["2024-01-01", "2024-03-01"]}, [46, 41]),
        ({"mass": 3800}, [41]),
        ({"kind": "Adelie", "seen": [2024, 2025]}, [41]),
    ],
)
def test_where(read, where, x):
    problem = read(BIRDS, 2, 3, where=where)
    assert problem.x.tolist() == x and "data.where" in problem.messages[0]


def test_where_on_the_command_line(cli, desk):
    (desk / "b.csv").write_text(BIRDS)
    spellings = ["data.where.kind=Gentoo", 'data.where={kind="Gentoo"}', 'data.where."Bill.Length"=[45,50]']
    tables = {
        cli("table", "--data", "b.csv", "--x", 2, "--t", 3, "--set", text, "--format", "json") for text in spellings
    }
    assert len(tables) == 1 and '"x": [46.0]' in tables.pop()


@pytest.mark.parametrize(
    ("cells", "values", "unit"),
    [
        (["150 cm", "160.5cm"], [150, 160.5], "cm"),
        (["41%", "0", "-7.5 %"], [41, 0, -7.5], "%"),
        (["$98,000", "-$120,000", "($1,500)"], [98000, -120000, -1500], "$"),
        (["12,50 €", "1.200,00 €"], [12.5, 1200], "€"),
        (["2001年", "２００２年"], [2001, 2002], "年"),
        (["2020Q1", "2020-Q2", "Q4 2020"], [2020, 2020.25, 2020.75], None),
        (["900 sq ft", "1200 sq ft"], [900, 1200], "sq ft"),
        (["1 day", "2 days", "3 days"], [1, 2, 3], "days"),
        (["−4.5 °C", "1e1 °C"], [-4.5, 10], "°C"),
        (["9.8 m/s²", "1.6 m/s²"], [9.8, 1.6], "m/s²"),
        (["06:00", "12:30 pm", "1 PM", "18:45:00"], [6, 12.5, 13, 18.75], "h"),
    ],
)
@pytest.mark.parametrize("separator", [",", ";", "\t"])
def test_units_in_cells(read, cells, values, unit, separator):
    text = f"a{separator}b\n" + "".join(f'"{cell}"{separator}"{cell}"\n' for cell in cells)
    problem = read(text)
    assert points(problem) == [values, values]
    assert (problem.x_header, problem.x_unit, problem.t_unit) == ("a", unit, unit)


@pytest.mark.parametrize("line", [2, 3, 4])
@pytest.mark.parametrize("odd", ["1.6 m", "160", "$160", "160 ms"])
def test_two_units_in_a_column_are_refused_by_line(read, line, odd):
    lines = ["height,age", "150 cm,11", "155 cm,12", "170 cm,13"]
    lines[line - 1] = f"{odd},9"
    with pytest.raises(LectureError, match=f" on line {line} does not have the unit of .*cm"):
        read("\n".join(lines))


def test_names_that_look_like_quantities_are_still_names(read):
    problem = read("100m,200m\n9.8,19.7\n10.1,20.4\n")
    assert (problem.n, problem.t_header) == (2, "200m")


@pytest.mark.parametrize("units", ["(mph),[ft]", "mph,ft"])
def test_a_row_of_units_goes_to_the_axes(read, units):
    assert read("m,s\n4,2\n7,4\n").x_header == "m"
    problem = read(f"speed,dist\n{units}\n4,2\n7,4\n")
    assert (problem.x_header, problem.x_unit, problem.t_unit) == ("speed", "mph", "ft")


@pytest.mark.parametrize("rows", [4, 300])
@pytest.mark.parametrize(
    ("encoding", "header"),
    [("cp1252", name) for name in ("Temp (°C)", "µm", "m²", "£", "Größe", "Höhe", "Distância", "Dose (µg) ±")]
    + [("cp932", name) for name in ("気温", "Temp(℃)", "のび", "身長")],
)
def test_short_headers_beyond_ascii(read, encoding, header, rows):
    text = f"{header},Rate\r\n" + "".join(f"{k},{k * 1.37:.2f}\r\n" for k in range(rows))
    assert read(text.encode(encoding)).x_header == header


def test_dates_with_times_and_in_the_second_column(read):
    problem = read('level,when\n1,"Jan 1, 2024 12:00 AM"\n2,"Jul 2, 2024 12:00 AM"\n')
    assert points(problem) == [[2024, 2024.5], [1, 2]]
    assert "spreadsheet's dates" in read("Date,level\n45356,1\n45357,2\n").messages[0]


def test_stacked_headers(read):
    weather = "取得：2024/01/05 10:00\n\n,北,北,北,北\n日,気温,気温,日照,日照\n,,,,\n,,品質,,品質\n"
    weather += "2023/4/1,12.5,8,6.1,8\n2023/4/2,14.1,8,8.4,8\n"
    assert [read(weather, 1, column).t_header for column in (2, 3, 4)] == ["気温", "気温 品質", "日照"]
    assert read(weather, "日", "日照").t.tolist() == [6.1, 8.4]
    merged = "id,Height,,Weight,\n,mean,sd,mean,sd\n1,150,4,45,3\n2,160,5,52,4\n"
    assert points(read(merged, "Height mean", "weight mean")) == [[150, 160], [45, 52]]
    assert read(merged, "id", "Weight sd").t.tolist() == [3, 4]


REPORT = "Report 14\n\nTerm Estimate Error\nB0 0.52 0.11\nB1 1.98 0.04\n\nData: y x\n2.4 1\n4.6 2\n6.4 3\n"


def test_of_two_tables_one_must_be_singled_out(read):
    for problem in (read(REPORT, "x", "y"), read(REPORT, header=7)):
        assert points(problem) == [[1, 2, 3], [2.4, 4.6, 6.4]]
        assert "passed over 4 lines" in problem.messages[0]
    first = read(REPORT, 2, 3, header=3)
    assert first.x.tolist() == [0.52, 1.98] and "below the table (lines 7 to 10)" in first.messages[0]
    with pytest.raises(LectureError, match=r"Line 7.*data\.header"):
        read(REPORT)


@pytest.mark.parametrize("before", [1, 20, 700])
@pytest.mark.parametrize("columns", [(), ("a", "b")])
def test_words_in_the_middle_never_cost_half_the_table(read, before, columns):
    with pytest.raises(LectureError, match=rf"Line {before + 2}.*data\.header"):
        read("a,b\n" + "1,2\n" * before + "lost,broken\n" + "3,4\n" * 50, *columns)


def test_results_noted_under_the_table_are_no_second_table(read):
    problem = read("x y\n1 2\n2 5\n3 6\n\nFitted values\nslope 2.0 0.5\nintercept 0.3 1.2\n")
    assert problem.x.tolist() == [1, 2, 3] and "lines 6 to 8" in problem.messages[0]


def test_a_stated_header(read):
    assert points(read("10,20\n1,2\n3,4\n", header=1)) == [[1, 3], [2, 4]]
    assert read("in,2019,2020\na,1,2\nb,3,4\n", 2, 3, header=0).n == 3
    assert read('5" disks\n# u v\n# more\n1 2\n3 4\n', header=2).t_header == "v"


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (WIDE, {"row": "Borlund"}, 'Did you mean "Borland"'),
        (WIDE, {"row": "Borland", "x": 3}, "give no column"),
        (HEAD + ROWS, {"row": "B"}, "no numbers or dates"),
        (WIDE, {"header": 2}, "line is empty"),
        (WIDE, {"header": 99}, "nothing from line 99"),
        (BIRDS, {"x": 2, "t": 3, "where": {"kind": "Gento"}}, 'Did you mean "Gentoo"'),
        (BIRDS, {"x": 2, "t": 3, "where": {"sort": "Adelie"}}, r'no column "sort" for data\.where'),
        (BIRDS, {"x": 2, "t": 3, "where": {"kind": [1, 2]}}, "No row meets"),
        (BIRDS, {"where": {"mass": [2, 1]}}, "data.where must be"),
        (BIRDS, {"where": "mass > 3"}, "data.where must be"),
        (b"$FL2@(#) SPSS DATA FILE" + bytes(90), {"name": "a.SAV"}, "SPSS.*Export.*CSV"),
        (b"<stata_dta><header><release>118</release>\0\2", {"name": "a.dta"}, "Stata.*Export.*CSV"),
        (b"\x1f\x8b\x08\0" + np.random.default_rng(0).bytes(99), {"name": "a.rda"}, "R data.*Export.*CSV"),
        ("RDA3\nA\n3\n262658\n197888\n", {"name": "a.RData"}, "R data.*Export.*CSV"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_refusals_name_the_cause(read, content, options, message):
    with pytest.raises(LectureError, match=message):
        read(content, **options)
