# include/ is committed, so building needs neither Python nor gfxgen.
publish: publish.cpp include/gfxgen.hpp
	$(CXX) -std=c++17 -pthread -Iinclude $< -o $@

# These two are for the maintainer, and for CI.
.PHONY: update check
update:
	gfxgen generate

check:
	gfxgen generate --check
	gfxgen verify --headers include
