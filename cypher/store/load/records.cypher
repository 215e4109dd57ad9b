{# What each load stored. Columns: name, definition (JSON), fingerprint, and retiring, null once it is in place. #}
MATCH (load:_LpgraphLoad)
RETURN load.name AS name, load.definition AS definition, load.fingerprint AS fingerprint,
       load.retiring AS retiring
