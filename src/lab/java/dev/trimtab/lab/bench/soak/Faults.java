package dev.trimtab.lab.bench.soak;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.trimtab.core.model.Durations;
import dev.trimtab.lab.sandbox.ApiProxy;
import dev.trimtab.lab.sandbox.Sandbox;
import dev.trimtab.lab.sandbox.cloud.XelonCloud;
import dev.trimtab.lab.sandbox.cloud.XelonCloud.XelonFault;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** Three decks of faults, which are played side by side. Each fault returns when it is over. */
final class Faults {
    /** Xelon is read at least this often. */
    private static final Duration LONGEST_POLL = Duration.ofSeconds(12);

    private final Sandbox sandbox;
    private final Replicas replicas;
    private final ApiProxy proxy;
    private final XelonCloud xelon;
    private final BooleanSupplier busy;
    private final Duration pace;
    private final Consumer<String> say;
    private final AtomicInteger kills = new AtomicInteger();
    private final AtomicInteger busyKills = new AtomicInteger();
    private final AtomicInteger stops = new AtomicInteger();
    private final AtomicInteger restarts = new AtomicInteger();
    private final AtomicInteger providerFaults = new AtomicInteger();
    private final AtomicInteger providerChangeFaults = new AtomicInteger();
    private final List<Duration> takeovers = new CopyOnWriteArrayList<>();

    /** {@code busy} tells whether a drain or an order is under way, which is when a leader is missed most. */
    Faults(
            Sandbox sandbox,
            Replicas replicas,
            ApiProxy proxy,
            XelonCloud xelon,
            BooleanSupplier busy,
            Duration pace,
            Consumer<String> say) {
        this.sandbox = sandbox;
        this.replicas = replicas;
        this.proxy = proxy;
        this.xelon = xelon;
        this.busy = busy;
        this.pace = pace;
        this.say = say;
    }

    List<Consumer<SplittableRandom>> ofProcesses() {
        return List.of(_ -> killLeader(), _ -> stopLeader(), _ -> killStandby(), _ -> restartApiServer());
    }

    /** None of these touches the Lease, so a leader can live through all of them. */
    List<Consumer<SplittableRandom>> ofApiServer() {
        return List.of(this::stall, _ -> expire(), this::throttle);
    }

    List<Consumer<SplittableRandom>> ofProvider() {
        return List.of(
                _ -> disturb("", new XelonFault.Answers(503, "")),
                _ -> disturb("", new XelonFault.Answers(429, "")),
                _ -> disturb("GET", new XelonFault.Answers(200, "<html>")),
                _ -> disturb("POST", new XelonFault.ActsAndAnswers(500)),
                _ -> disturb("POST", new XelonFault.ActsAndHangs()),
                _ -> disturb("DELETE", new XelonFault.Answers(500, "")),
                _ -> disturb("DELETE", new XelonFault.ActsAndAnswers(502)));
    }

    /** What took effect, which is less than what was tried. */
    Map<String, Integer> counts() {
        Map<String, Integer> counts = new LinkedHashMap<>();
        counts.put("SIGKILLs", kills.get());
        counts.put("SIGTERMs", stops.get());
        counts.put("API server restarts", restarts.get());
        counts.put("stalled watches", proxy.stalledWatches());
        counts.put("410s", proxy.injected(410));
        counts.put("429s", proxy.injected(429));
        counts.put("failed provider calls", providerFaults.get());
        return counts;
    }

    String details() {
        return takeovers.size() + " leaders were killed, " + busyKills
                + " of them during a drain or an order; the longest takeover took "
                + Durations.format(
                        takeovers.stream().max(Comparator.naturalOrder()).orElse(Duration.ZERO)) + ". "
                + providerChangeFaults + " of the failed provider calls were orders or deletions. " + replicas.started()
                + " replicas were started, and " + replicas.leasesLost() + " exited on losing the Lease.";
    }

    private void killLeader() {
        replicas.standby();
        boolean midway = Patience.within(pace, busy);
        replicas.kill(replicas.leader());
        Instant killed = Instant.now();
        say.accept("SIGKILL to the leader" + (midway ? ", during a drain or an order" : ""));
        kills.incrementAndGet();
        busyKills.addAndGet(midway ? 1 : 0);
        replicas.leader();
        takeovers.add(Duration.between(killed, Instant.now()));
    }

    private void stopLeader() {
        Patience.within(pace, busy);
        say.accept("SIGTERM to the leader");
        replicas.stop(replicas.leader());
        stops.incrementAndGet();
    }

    private void killStandby() {
        replicas.leader();
        replicas.kill(replicas.standby());
        say.accept("SIGKILL to the standby");
        kills.incrementAndGet();
    }

    private void restartApiServer() {
        say.accept("SIGKILL to the API server");
        sandbox.restartApiServer();
        restarts.incrementAndGet();
    }

    private void stall(SplittableRandom random) {
        String kind = List.of("/pods", "/nodes", "").get(random.nextInt(3));
        Duration length = pace.multipliedBy(random.nextInt(3, 20)).dividedBy(10);
        say.accept("watches of " + (kind.isEmpty() ? "everything" : kind.substring(1)) + " stall for "
                + Durations.format(length));
        int before = proxy.stalledWatches();
        proxy.stall(call -> call.path().endsWith(kind));
        Uninterruptibles.sleepUninterruptibly(length);
        Patience.within(LONGEST_POLL, () -> proxy.stalledWatches() > before);
        proxy.heal();
    }

    private void expire() {
        say.accept("every watch ends with 410");
        int before = proxy.injected(410);
        Patience.within(Patience.LIMIT, () -> {
            if (proxy.injected(410) > before) {
                return true;
            }
            proxy.expire(_ -> true);
            return false;
        });
    }

    private void throttle(SplittableRandom random) {
        Duration length = pace.multipliedBy(random.nextInt(2, 6)).dividedBy(10);
        say.accept("every second request gets 429 for " + Durations.format(length));
        int before = proxy.injected(429);
        AtomicInteger requests = new AtomicInteger();
        proxy.refuse(429, call -> !call.lease() && requests.incrementAndGet() % 2 == 0);
        Uninterruptibles.sleepUninterruptibly(length);
        Patience.within(Patience.LIMIT, () -> proxy.injected(429) > before);
        proxy.heal();
    }

    private void disturb(String method, XelonFault fault) {
        say.accept("the provider meets " + (method.isEmpty() ? "every request" : method) + " with " + fault);
        int before = xelon.requests(method).size();
        int changesBefore = changes(method);
        xelon.inject(method, fault);
        Uninterruptibles.sleepUninterruptibly(pace.dividedBy(4));
        Patience.within(
                method.isEmpty() || method.equals("GET") ? LONGEST_POLL : pace.multipliedBy(2),
                () -> xelon.requests(method).size() > before);
        providerFaults.addAndGet(xelon.requests(method).size() - before);
        providerChangeFaults.addAndGet(changes(method) - changesBefore);
        xelon.recover();
    }

    private int changes(String method) {
        return (int) xelon.requests(method).stream()
                .filter(request -> !request.startsWith("GET"))
                .count();
    }
}
