// Message passing: ordinary data, published by a fence and a flag.
#pragma once

#include "../portable/mailbox.hpp"
#include "harness.hpp"

// The reader has had the old data in its cache since the last round.
template <scope Scope> struct message {
    static constexpr unsigned per_round = 1;
    template <class Self> static ON_DEVICE bool round(Self& self, line* x, unsigned n) {
        if (self.first) {
            if (n % 2) *x = pattern<line>(n);
            else gfxgen::store<Scope | temporal::non_temporal>(x, pattern<line>(n));
            return self.hand_over(), self.take_over();
        }
        return self.take_over() && (self.expect(holds(*x, n)), self.hand_over(), true);
    }
};

// The load is issued on every pass, but may hit in a cache that nothing invalidates.
struct cached_poll {
    static constexpr unsigned per_round = 1;
    template <class Self> static ON_DEVICE bool round(Self& self, unsigned* x, unsigned n) {
        if (self.first) return self.take_over() && (gfxgen::store<scope::device>(x, n), true);
        const auto poll = [&] {
            asm volatile("" : : : "memory");
            return gfxgen::load<scope::wave>(x) == n;
        };
        const bool early = poll();
        self.hand_over();
        return self.expect(!early && keep_trying(poll, 1u << 16)), true;
    }
};

struct conversation { line to_device, to_host; unsigned asked, answered; };

KERNEL answer_host(conversation* c, unsigned rounds, tally* result) {
    partner<fenced<scope::system>> self{false, &c->answered, &c->asked};
    for (unsigned n = 1; n <= rounds && self.take_over(); ++n) {
        self.expect(holds(c->to_device, n));
        c->to_host = pattern<line>(~n);
        self.hand_over();
    }
    *result = self.seen;
}

inline void host_test(session& s) {
    const array<conversation> memory(zeros<conversation>(1), s.kind, true);
    const array<tally> tallies(zeros<tally>(1));
    const host_side host{memory.mapped()};
    conversation* const c = memory.data();
    // One pair does all of these, a bus crossing at a time.
    const auto rounds = static_cast<unsigned>(std::max<u64>(100, s.iterations / (host.mapped ? 100 : 10000)));
    launch(answer_host, 1, 1, c, rounds, tallies.data());
    tally seen{};
    for (unsigned n = 1; n <= rounds && !seen.gave_up; ++n) {
        host.put(&c->to_device, pattern<line>(n));
        gfxgen::release_fence<scope::system>();
        host.put(&c->asked, n);
        seen.gave_up = !host.wait_until([&] { return host.get(&c->answered) == n; });
        gfxgen::acquire_fence<scope::system>();
        seen.violations += !seen.gave_up && !holds(host.get(&c->to_host), ~n);
    }
    finish();
    const tally device = total(tallies);
    const bool promised = host.mapped && s.kind != memory::uncached;
    s.report("message passing with the host", promised ? role::test : role::observation,
             {device.iterations, device.violations + seen.violations, device.gave_up + seen.gave_up});
}

inline void message_tests(session& s) {
    pairs_test<message<scope::group>, line, fenced<scope::group>>(s, "message passing within a block");
    pairs_test<message<scope::device>, line>(s, "message passing between blocks");
    pairs_test<message<scope::system>, line, fenced<scope::system>>(s, "message passing between blocks, system scope");
    pairs_test<message<scope::device>, line, unfenced<scope::device>>(s, "message passing without fences", role::control);
    pairs_test<cached_poll, unsigned>(s, "polling with a cached load", role::control, std::min<u64>(s.iterations, 10000));
    host_test(s);
}
