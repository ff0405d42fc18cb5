gpucensus_test(schema)
