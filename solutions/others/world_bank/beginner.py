"""The World Bank tables, with loops, lists and plain pyplot calls."""

education = pd.read_csv(VALUES_FILE, skiprows=4)
country_info = pd.read_csv(COUNTRY_FILE)
indicator_info = pd.read_csv(INDICATOR_FILE)
print(education.head())

pairs = pd.DataFrame()
pairs["TableName"] = list(country_info["TableName"])
pairs["Country Code"] = list(country_info["Country Code"])

country_names = pairs.copy()
country_names.rename(columns={"Country Code": "code", "TableName": "country"}, inplace=True)
country_names.set_index("code", inplace=True)


def code_of(names, country):
    for code in names.index:
        if names.loc[code, "country"] == country:
            return code


zimbabwe_code = code_of(country_names, "Zimbabwe")

for i in range(len(indicator_info)):
    name = indicator_info["INDICATOR_NAME"][i]
    if "Unemployment" in name or "Master" in name:
        print(indicator_info["INDICATOR_CODE"][i], name)
unemployment_code = "SL.UEM.TOTL.ZS"
master_code = "SE.TER.CUAT.MS.ZS"


def history(table, code, country):
    years = []
    values = []
    for i, row in table.iterrows():
        if row["Indicator Code"] == code and row["Country Code"] == country:
            for column in sorted(table.columns):
                if column.isdigit() and not pd.isna(row[column]):
                    years.append(int(column))
                    values.append(row[column])
    return pd.Series(values, index=years)


france = history(education, unemployment_code, "FRA")
plt.plot(list(france.index), list(france.values), "r-o")
plt.axhline(france.mean(), linestyle="--", color="grey")
plt.xlabel("Year")
plt.ylabel("Unemployment (%)")
plt.grid()
plt.show()


def time_plot(code, countries):
    plt.figure(figsize=(10, 5))
    labels = []
    for country in countries:
        series = history(education, code, country)
        plt.plot(series.index, series.values, marker="x")
        labels.append(country_names.loc[country, "country"] + " (" + country + ")")
    plt.legend(labels)
    plt.xlabel("Year")
    plt.title("Indicator " + code)
    plt.show()


time_plot(unemployment_code, COUNTRIES)
time_plot(master_code, COUNTRIES)

# Spain swings most, above all after 2008. The figures cannot show a cause: four countries are
# too few, and the business cycle moves unemployment whatever the degrees do.
