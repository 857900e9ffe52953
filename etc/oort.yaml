# Oort's configuration. Everything here is optional, and docs/settings.md lists every setting with
# its default. Remove a # to use a line.

basic:
  # logLevel: debug
  # timezone: Europe/Oslo
  # pluginFolders: [/opt/my-plugins]

store:
  # path: /var/lib/oort

# The options of every rule, unless the rule has its own.
rule:
  # lateTolerance: 5s

# The cache of every sink, unless the sink has its own settings.
sink:
  # maxCacheBytes: 1000000000
  # maxCacheAge: 168h

# Each source's settings, by confKey. `default` lies under the others.
sourceConfig:
  # mqtt:
  #   default:
  #     server: tcp://broker.example:1883

# Values for props() in SQL, and prop in templates.
props:
  # site: north
