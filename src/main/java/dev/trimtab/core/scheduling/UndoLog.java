package dev.trimtab.core.scheduling;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/** Nested forks that cost only what is changed within them. */
final class UndoLog {
    private final List<Runnable> steps = new ArrayList<>();
    private final Deque<Integer> forks = new ArrayDeque<>();

    boolean forked() {
        return !forks.isEmpty();
    }

    void add(Runnable undo) {
        if (forked()) {
            steps.add(undo);
        }
    }

    void fork() {
        forks.push(steps.size());
    }

    void commit() {
        forks.pop();
        if (!forked()) {
            steps.clear();
        }
    }

    void revert() {
        int start = forks.pop();
        while (steps.size() > start) {
            steps.removeLast().run();
        }
    }
}
