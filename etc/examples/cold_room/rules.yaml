# Two rules on two hours of made-up readings from a cold store. Run it from this folder:
#
#   oort run rules.yaml --afresh
streams:
  - >
    CREATE STREAM readings () WITH (TYPE="file", DATASOURCE="readings.csv", TIMESTAMP="time")

rules:
  - id: too_warm
    sql: |
      SELECT time, room, celsius, door FROM readings
      WHERE celsius > 7 AND lag(celsius) OVER (PARTITION BY room) <= 7
    actions:
      - file: {path: "-", sendSingle: true}

  - id: hourly
    sql: |
      SELECT format_time(window_start(), "HH:mm") AS hour, room,
             round(avg(celsius), 1) AS mean, max(celsius) AS peak
      FROM readings GROUP BY room, TUMBLINGWINDOW(hh, 1)
    options: {isEventTime: true}
    actions:
      - file: {path: "-", sendSingle: true}
