//! Seventeen tasks on the HHC, and what an independent model of plans, proofs and rounds reached.

pub struct ModelTask {
    pub name: &'static str,
    pub m: u32,
    /// The clocks of the model's fastest plan, and the bound that it proved.
    pub clocks: u64,
    pub proved: u64,
    pub rounds: Option<u64>,
    pub sources: &'static str,
    /// Empty if they are the sources.
    pub destinations: &'static str,
}

impl ModelTask {
    /// The task as an experiment, with some more keys.
    pub fn experiment(&self, keys: &str) -> String {
        let Self { m, sources, destinations, .. } = *self;
        let destinations = if destinations.is_empty() { sources } else { destinations };
        format!(
            "kind = 'atape'\ntopology = 'hhc:m={m}'\n{keys}\n[[task]]\nsources = '{sources}'\ndestinations = '{destinations}'\n"
        )
    }
}

#[rustfmt::skip]
pub const MODEL_TASKS: [ModelTask; 17] = [
    ModelTask { name: "block of 8", m: 2, clocks: 8, proved: 8, rounds: Some(8),
        sources: "0-7",
        destinations: "" },
    ModelTask { name: "block of 16", m: 2, clocks: 16, proved: 14, rounds: Some(15),
        sources: "0-15",
        destinations: "" },
    ModelTask { name: "16 random", m: 2, clocks: 12, proved: 11, rounds: Some(15),
        sources: "0,6,9,19,21,29,32,42-43,49,53,55-56,59,61-62",
        destinations: "" },
    ModelTask { name: "16 leftovers to 16", m: 2, clocks: 19, proved: 18, rounds: Some(16),
        sources: "16-19,28-35,44-47",
        destinations: "20-27,36-43" },
    ModelTask { name: "block of 16", m: 3, clocks: 13, proved: 12, rounds: Some(24),
        sources: "0-15",
        destinations: "" },
    ModelTask { name: "block of 64", m: 3, clocks: 63, proved: 58, rounds: Some(72),
        sources: "0-63",
        destinations: "" },
    ModelTask { name: "block of 64 to the next", m: 3, clocks: 114, proved: 84, rounds: Some(96),
        sources: "0-63",
        destinations: "64-127" },
    ModelTask { name: "GCD of 16", m: 3, clocks: 19, proved: 16, rounds: Some(15),
        sources: "0-7,120-127",
        destinations: "" },
    ModelTask { name: "GCD of 16 to the next", m: 3, clocks: 22, proved: 20, rounds: Some(24),
        sources: "0-7,120-127",
        destinations: "8-15,112-119" },
    ModelTask { name: "GCS of 64 to the next", m: 3, clocks: 72, proved: 68, rounds: Some(65),
        sources: "0-7,120-127,408-415,480-487,1560-1567,1632-1639,1920-1927,2040-2047",
        destinations: "8-15,112-119,400-407,488-495,1552-1559,1640-1647,1928-1935,2032-2039" },
    ModelTask { name: "64 leftovers", m: 3, clocks: 65, proved: 63, rounds: Some(64),
        sources: "456-463,640-647,808-815,880-887,1192-1199,1232-1239,1328-1335,1624-1631",
        destinations: "" },
    ModelTask { name: "64 leftovers to 64", m: 3, clocks: 72, proved: 70, rounds: Some(65),
        sources: "456-463,640-647,808-815,880-887,1192-1199,1232-1239,1328-1335,1624-1631",
        destinations: "168-175,288-295,592-599,664-671,1336-1351,1728-1735,2040-2047" },
    ModelTask { name: "128 leftovers", m: 3, clocks: 129, proved: 126, rounds: Some(128),
        sources: "240-247,280-287,400-407,440-447,576-583,616-623,768-775,936-943,1120-1127,1176-1183,1328-1335,1344-1351,1592-1599,1728-1735,1768-1775,2008-2015",
        destinations: "" },
    ModelTask { name: "128 leftovers to 128", m: 3, clocks: 151, proved: 150, rounds: Some(129),
        sources: "240-247,280-287,400-407,440-447,576-583,616-623,768-775,936-943,1120-1127,1176-1183,1328-1335,1344-1351,1592-1599,1728-1735,1768-1775,2008-2015",
        destinations: "96-103,168-175,264-271,456-463,752-759,824-831,888-895,944-951,1112-1119,1168-1175,1232-1239,1504-1511,1536-1543,1736-1743,1808-1815,1832-1839" },
    ModelTask { name: "64 random", m: 3, clocks: 26, proved: 21, rounds: Some(64),
        sources: "7,23,59,64,107,151,215-216,218,282,292,305,315,337,353,385,417,447,457,508,565,568,631,634,690,697,805,830,926,932,934,984,1036,1046,1174,1221,1240,1243,1274,1319,1351,1380-1381,1394,1455,1489,1500,1584,1587,1625,1662,1680,1682,1705,1757,1780,1802,1816,1901,1911,1917,1958,1997,2036",
        destinations: "" },
    ModelTask { name: "128 random to 128", m: 3, clocks: 84, proved: 83, rounds: Some(129),
        sources: "98,101,121,126,171,173,200,202,204-205,244-245,258-259,261,282,287,289,292,364,367,393,396,402,446-448,454,456-457,462,583,594,597,611,620,667,749,751,753,758,812,814,830,838-839,886,888,890-891,893,937-939,949,973-974,1005,1024,1036,1077,1089,1116,1124-1125,1129,1137,1140-1141,1171,1174,1178,1199,1232-1233,1273-1274,1279,1304,1308,1311,1330-1331,1335-1337,1342,1346,1351,1504-1506,1509-1510,1534,1539,1544,1549,1569,1584-1585,1587,1593,1595-1596,1598,1625,1628,1648,1654-1655,1720,1722-1723,1727,1737-1739,1814,1834,1850,1867,1870,2009,2012,2014,2020,2031",
        destinations: "96,103,122,127,172,206-207,265-267,283,285,291,331-334,362,365,392,398,403,406,440,444-445,449,459-460,463,578,592-593,618,640,670,708,754,757,759,772,778,825,828-829,831-832,835,885,889,936,940,943-944,947,971,975,1003,1026,1029,1032,1035,1037,1072,1075,1090-1091,1093,1130,1135,1168,1175,1179,1192,1196,1198,1275-1276,1296,1301-1302,1344,1348,1350,1507,1511,1533,1538,1540,1542-1543,1546,1551-1552,1554,1557,1568,1570,1586,1588,1590,1626-1627,1650,1652,1725-1726,1731,1734,1741,1771,1774,1809-1810,1836-1837,1849,1852,1866,1961,1964-1965,1967,2011,2023,2040,2046-2047" },
    ModelTask { name: "one cluster to its neighbour", m: 4, clocks: 22, proved: 22, rounds: None,
        sources: "0-15",
        destinations: "16-31" },
];
