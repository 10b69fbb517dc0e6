"""The World Bank tables, in method chains, with pandas and seaborn figures."""

import seaborn as sns

education, country_info, indicator_info = (
    pd.read_csv(path, header=header, usecols=lambda c: "Unnamed" not in c).convert_dtypes()
    for path, header in [(VALUES_FILE, 2), (COUNTRY_FILE, 0), (INDICATOR_FILE, 0)]
)
pairs = country_info.filter(["Country Code", "TableName"])
country_names = pairs.set_axis(["code", "country"], axis=1).set_index("code").sort_values("country")
code_of = lambda names, country: names.country.eq(country).idxmax()
zimbabwe_code = code_of(country_names, "Zimbabwe")

titles = indicator_info.set_index("INDICATOR_CODE").INDICATOR_NAME
unemployment_code, master_code = (
    titles.str.contains(words).idxmax() for words in ("^Unemployment, total", "Master.*total")
)


def history(table, code, country):
    rows = table.query("`Indicator Code` == @code and `Country Code` == @country")
    long = rows.filter(regex=r"^\d{4}$").melt(var_name="year").dropna()
    return long.astype({"year": "int16", "value": "Float64"}).set_index("year").value.sort_index()


history(education, unemployment_code, "FRA").plot(xlabel="year", ylabel="% of the labour force")


def time_plot(code, countries):
    long = pd.concat({c: history(education, code, c) for c in countries}, names=["country"])
    grid = sns.relplot(
        long.reset_index(), x="year", y="value", hue="country", kind="line", marker="o"
    )
    grid.figure.suptitle(titles[code].split(" (")[0])


for code in (master_code, unemployment_code):
    time_plot(code, COUNTRIES)

# Spain, from 2008 to 2013. No: degrees rise everywhere with time, and the countries differ in
# much else, such as their labour laws.
