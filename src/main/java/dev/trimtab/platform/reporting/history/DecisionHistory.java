package dev.trimtab.platform.reporting.history;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Comparators;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Lists;
import com.google.common.collect.Multiset;
import dev.trimtab.core.decision.Decision;
import dev.trimtab.core.model.ClusterView;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.platform.reporting.DecisionJson;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Past Decisions: the recent ones as text, and older ones packed into blocks. Any thread may call. */
public final class DecisionHistory {
    /** How often {@link #close} is called, and so what a crash can lose. */
    public static final Duration PERIOD = Duration.ofSeconds(20);

    /** In characters of JSON, as are the next two. A Decision has about 500. */
    static final int LANE_IN_A_PERIOD = 256 << 10;

    private static final int ALL_IN_A_PERIOD = 16 * LANE_IN_A_PERIOD;
    private static final int MOST_RECENT = 192 << 10;
    private static final int MOST_HELD_BACK = 20_000;

    /**
     * What to look for.
     *
     * @param text passes the JSON of every Decision that is wanted. It saves parsing the others
     */
    public record Search(
            Predicate<String> namespace,
            Instant from,
            Instant to,
            Predicate<String> text,
            Predicate<DecisionJson> wanted,
            int limit) {}

    /** What has to be written: shelves by their number, and the recent Decisions unless they are as they were. */
    record Unsaved(Map<Integer, List<DecisionBlock>> shelves, Optional<DecisionBlock> recent) {}

    private static final class Recent {
        final List<String> lines = new ArrayList<>();
        Instant first = Instant.MAX;
        Instant last = Instant.MIN;
        int length;
    }

    private final KeptDecisions kept;
    private final DecisionArchive archive = new DecisionArchive();
    private final Map<DecisionBlock.Lane, Recent> recent = new HashMap<>();
    private final Multiset<DecisionBlock.Lane> takenThisPeriod = HashMultiset.create();
    private boolean recentChanged;

    /** Those that have come while the stored history is being read; null when it is not. */
    private @Nullable List<Decision> heldBack;

    private long dropped;

    public DecisionHistory(ClusterView view) {
        kept = new KeptDecisions(view);
    }

    /** Holds Decisions back until the next {@link #close}, so that those which the last leader has stored are known as repeats. */
    public synchronized void awaitStored() {
        heldBack = new ArrayList<>();
    }

    public synchronized void record(Decision decision) {
        if (heldBack != null && heldBack.size() < MOST_HELD_BACK) {
            heldBack.add(decision);
        } else {
            keep(decision);
        }
    }

    private void keep(Decision decision) {
        kept.of(decision).ifPresent(entry -> {
            DecisionBlock.Lane lane = DecisionBlock.Lane.of(entry);
            if (takenThisPeriod.count(lane) >= LANE_IN_A_PERIOD || takenThisPeriod.size() >= ALL_IN_A_PERIOD) {
                dropped++;
            } else {
                takenThisPeriod.add(lane, append(entry));
                recentChanged = true;
            }
        });
    }

    /** How many have come faster than they may be kept. */
    public synchronized long dropped() {
        return dropped;
    }

    /** What the archive takes, in bytes. */
    public synchronized int size() {
        return archive.all().stream().mapToInt(DecisionBlock::size).sum();
    }

    /** The newest first. */
    public List<DecisionJson> find(Search search) {
        List<String> lines;
        List<DecisionBlock> blocks;
        synchronized (this) {
            lines = recent.entrySet().stream()
                    .filter(lane -> search.namespace().test(lane.getKey().namespace()))
                    .flatMap(lane -> lane.getValue().lines.stream())
                    .toList();
            blocks = new ArrayList<>(archive.all());
        }
        blocks.removeIf(block -> !search.namespace().test(block.lane.namespace())
                || block.last.isBefore(search.from())
                || block.first.isAfter(search.to()));
        blocks.sort(Comparator.comparing((DecisionBlock block) -> block.last).reversed());
        Newest newest = new Newest(search);
        lines.forEach(newest::offer);
        blocks.stream()
                .takeWhile(block -> newest.wants(block.last))
                .forEach(block -> block.lines().forEach(newest::offer));
        return newest.found();
    }

    /** Takes in what earlier leaders have stored. Reading it takes seconds, for which no scaler must wait. */
    void restore(Map<Integer, List<DecisionBlock>> shelves, Optional<DecisionBlock> stored) {
        List<DecisionJson> latest = stored.stream()
                .flatMap(DecisionBlock::lines)
                .flatMap(line -> parse(line).stream())
                .toList();
        shelves.values().stream()
                .flatMap(List::stream)
                .flatMap(DecisionBlock::lines)
                .flatMap(line -> parse(line).stream())
                .forEach(kept::inherit);
        latest.forEach(kept::inherit);
        synchronized (this) {
            shelves.forEach(archive::restore);
            latest.forEach(this::append);
        }
    }

    /** Ends a period. The largest lanes are packed until the rest is small. */
    public synchronized void close(Instant now) {
        Optional.ofNullable(heldBack).ifPresent(decisions -> decisions.forEach(this::keep));
        heldBack = null;
        takenThisPeriod.clear();
        kept.newPeriod();
        int length = recent.values().stream().mapToInt(lane -> lane.length).sum();
        int goal = length > MOST_RECENT ? MOST_RECENT / 2 : length;
        for (DecisionBlock.Lane lane : recent.entrySet().stream()
                .sorted(Comparator.comparingInt(each -> -each.getValue().length))
                .map(Map.Entry::getKey)
                .toList()) {
            if (length > goal) {
                Recent full = requireNonNull(recent.remove(lane));
                pack(lane, full, full.lines, now);
                length -= full.length;
                recentChanged = true;
            }
        }
    }

    synchronized Unsaved takeUnsaved() {
        Optional<DecisionBlock> head = Optional.of(recent)
                .filter(_ -> recentChanged)
                .map(lanes -> DecisionBlock.of(
                        new DecisionBlock.Lane("", true),
                        Instant.EPOCH,
                        Instant.EPOCH,
                        lanes.values().stream()
                                .flatMap(lane -> lane.lines.stream())
                                .toList()));
        recentChanged = false;
        return new Unsaved(archive.takeChanged(), head);
    }

    synchronized void stillUnsaved(Unsaved failed) {
        failed.shelves().keySet().forEach(archive::unsaved);
        recentChanged |= failed.recent().isPresent();
    }

    /** Text that hardly compresses is split, so that making room for one block never empties a shelf. */
    private void pack(DecisionBlock.Lane lane, Recent full, List<String> lines, Instant now) {
        DecisionBlock block = DecisionBlock.of(lane, full.first, full.last, lines);
        if (block.size() > DecisionArchive.SHELF_BYTES / 16 && lines.size() > 1) {
            Lists.partition(lines, Math.ceilDiv(lines.size(), 2)).forEach(half -> pack(lane, full, half, now));
        } else {
            archive.add(block, now);
        }
    }

    private int append(DecisionJson entry) {
        String line = Json.tree(entry).toString();
        Recent lane = recent.computeIfAbsent(DecisionBlock.Lane.of(entry), _ -> new Recent());
        lane.lines.add(line);
        lane.length += line.length();
        lane.first = Comparators.min(lane.first, entry.instant());
        lane.last = Comparators.max(lane.last, entry.instant());
        return line.length();
    }

    /** Empty if the line is damaged. */
    private static Optional<DecisionJson> parse(String line) {
        try {
            DecisionJson entry = Json.MAPPER.readValue(line, DecisionJson.class);
            var _ = List.of(
                    entry.instant(),
                    entry.identity(),
                    entry.notable(),
                    entry.message(),
                    entry.facts(),
                    entry.related());
            return Optional.of(entry);
        } catch (IOException | RuntimeException _) {
            return Optional.empty();
        }
    }

    /** The newest so far. A crash between two writes can store a Decision twice, and it counts once here. */
    private static final class Newest {
        private record Place(Instant time, String identity) {}

        private final Search search;
        private final NavigableMap<Place, DecisionJson> entries =
                new TreeMap<>(Comparator.comparing(Place::time).thenComparing(Place::identity));

        Newest(Search search) {
            this.search = search;
        }

        boolean wants(Instant time) {
            return entries.size() < search.limit()
                    || time.isAfter(entries.firstKey().time());
        }

        void offer(String line) {
            Optional.of(line)
                    .filter(search.text())
                    .flatMap(DecisionHistory::parse)
                    .filter(search.wanted())
                    .ifPresent(entry -> {
                        Instant time = entry.instant();
                        if (!time.isBefore(search.from()) && !time.isAfter(search.to())) {
                            entries.put(new Place(time, entry.identity()), entry);
                            if (entries.size() > search.limit()) {
                                entries.pollFirstEntry();
                            }
                        }
                    });
        }

        List<DecisionJson> found() {
            return List.copyOf(entries.descendingMap().values());
        }
    }
}
