{# The statement that users are told to run where `key` of `label` has no index. #}
CREATE CONSTRAINT IF NOT EXISTS FOR (n:{{ label | quote }}) REQUIRE n.{{ key | quote }} IS UNIQUE
