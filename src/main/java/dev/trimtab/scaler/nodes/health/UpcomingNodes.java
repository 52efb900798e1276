package dev.trimtab.scaler.nodes.health;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.Optional;

/** The nodes that one group still owes, each with the time since which it has been awaited. */
final class UpcomingNodes {
    private final Deque<Instant> awaited = new ArrayDeque<>();

    /** Owed for so long that no pod counts on them any more. */
    private int writtenOff;

    void ordered(int nodes, Instant now) {
        awaited.addAll(Collections.nCopies(nodes, now));
    }

    void cancelled(int nodes) {
        for (int left = nodes; left > 0; left--) {
            awaited.pollLast();
        }
    }

    /**
     * Brings the count into line with what is missing, and returns how many have just become overdue. Where it is not
     * known which one has come or gone, it is taken to be the oldest: that may delay an order, and never repeats one.
     */
    int update(int missing, int knownLost, Duration patience, Instant now) {
        ordered(Math.max(0, missing - writtenOff - awaited.size()), now);
        writtenOff = Math.max(0, Math.min(writtenOff, missing - awaited.size()));
        while (awaited.size() > missing) {
            awaited.removeFirst();
        }
        int overdue = 0;
        while (!awaited.isEmpty() && !awaited.getFirst().plus(patience).isAfter(now)) {
            awaited.removeFirst();
            overdue++;
        }
        writtenOff += overdue;
        while (writtenOff < knownLost && awaited.pollFirst() != null) {
            writtenOff++;
        }
        return overdue;
    }

    int upcoming() {
        return awaited.size();
    }

    int writtenOff() {
        return writtenOff;
    }

    Optional<Instant> nextDeadline(Duration patience) {
        return Optional.ofNullable(awaited.peekFirst()).map(since -> since.plus(patience));
    }
}
