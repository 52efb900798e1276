package dev.trimtab.tools.input;

import dev.trimtab.core.model.BadInput;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.text.Normalizer;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Streams a {@code timestamp,pod,container,cpu_cores,memory_bytes} file. */
public final class UsageCsv {
    public static final String HEADER = "timestamp,pod,container,cpu_cores,memory_bytes";

    /** Kubernetes' own limit on a name. */
    private static final int MAX_NAME_LENGTH = 253;

    private static final BigDecimal MOST = new BigDecimal("1e15");

    /** The columns that tell workloads apart, each with its spellings. */
    private static final List<List<String>> OWNER_COLUMNS = List.of(
            List.of("cluster"),
            List.of("namespace", "namespace_name", "kube_namespace", "kubernetes_namespace", "ns"),
            List.of("workload", "workload_name", "deployment", "statefulset", "daemonset", "controller", "owner_name"));

    private final String name;
    private final UsageUnits units;
    private final List<Integer> owners;
    private final boolean namesWorkloads;
    private final Sheet sheet;
    private final CsvOptions options;
    private final int pod;
    private final int container;
    private final int cpu;
    private final int memory;
    private Optional<String> firstAbsent = Optional.empty();
    private UsageUnits.Peaks peaks = new UsageUnits.Peaks(0, true, 0);

    public UsageCsv(CsvFile file, CsvOptions options, UsageUnits units) {
        this.name = file.name();
        this.options = options;
        this.units = units;
        sheet = Sheet.ofTimes(file, HEADER, options);
        owners = OWNER_COLUMNS.stream()
                .flatMap(spellings -> spellings.stream()
                        .flatMapToInt(sheet.header()::all)
                        .distinct()
                        .boxed())
                .toList();
        namesWorkloads = sheet.header().first(OWNER_COLUMNS.getLast()).isPresent();
        pod = sheet.column(List.of("pod", "pod_name"));
        container = sheet.column(List.of("container", "container_name"));
        cpu = sheet.column(List.of("cpu_cores"));
        memory = sheet.column(List.of("memory_bytes"));
    }

    public String name() {
        return name;
    }

    /** Whether a column says to which workload each pod belongs. */
    public boolean namesWorkloads() {
        return namesWorkloads;
    }

    /** Passes samples in the file's order until the visitor returns false, and tells whether it saw them all. */
    public boolean forEach(Predicate<UsageSample> visitor) {
        Timestamps timestamps = new Timestamps(sheet, options);
        Numbers cores = new Numbers(sheet, cpu, options, Set.of("", Unit.CORES), units.coresOfBareNumber());
        Numbers bytes = new Numbers(sheet, memory, options, Set.of("", Unit.BYTES), units.bytesOfBareNumber());
        ContainerNames containers = new ContainerNames();
        if (sheet.forEach(_ -> false)) {
            throw sheet.noRows();
        }
        boolean whole = sheet.forEach(row -> {
            UsageSample sample = new UsageSample(
                    row.read(sheet.keyColumn(), timestamps::parse),
                    workload(row),
                    row.read(pod, UsageCsv::name),
                    row.read(container, text -> containers.check(name(text))),
                    amount(row, cpu, cores, 3),
                    memory(row, bytes));
            peaks = new UsageUnits.Peaks(
                    Math.max(peaks.cpuMillis(), sample.cpuMillis()),
                    peaks.wholeCores() && Math.max(0, sample.cpuMillis()) % 1000 == 0,
                    Math.max(peaks.memoryBytes(), sample.memoryBytes()));
            return visitor.test(sample);
        });
        units.doubt(peaks).filter(_ -> whole).ifPresent(doubt -> {
            throw new BadInput(name + ": " + doubt);
        });
        return whole;
    }

    /** Passes all samples in time order, sorting them through temporary files. */
    public void forEachSorted(Consumer<UsageSample> visitor) {
        try (SampleSorter sorter = new SampleSorter(SampleSorter.RUN_LENGTH)) {
            forEach(sample -> {
                sorter.add(sample);
                return true;
            });
            sorter.drain(visitor);
        }
    }

    /** The file, line and column of the first cell read so far that had no measurement. */
    public Optional<String> firstAbsent() {
        return firstAbsent;
    }

    private String workload(Row row) {
        return owners.isEmpty()
                ? ""
                : owners.stream()
                        .filter(column -> !row.text(column).isEmpty())
                        .map(column -> row.read(column, UsageCsv::name))
                        .collect(Collectors.joining("/"));
    }

    private long memory(Row row, Numbers numbers) {
        long bytes = amount(row, memory, numbers, 0);
        if (bytes > 0 && bytes < UsageUnits.LEAST_MEMORY && row.text(memory).endsWith("m")) {
            throw new BadInput(row.place(memory) + ": " + Row.quote(row.text(memory))
                    + " is in thousandths of a byte, which is what m means; for mebibytes write Mi");
        }
        return bytes;
    }

    private long amount(Row row, int column, Numbers numbers, int decimals) {
        long amount = row.read(column, text -> whole(numbers.parse(text), decimals));
        if (amount == UsageSample.ABSENT && firstAbsent.isEmpty()) {
            firstAbsent = Optional.of(row.place(column));
        }
        return amount;
    }

    /** Rounds up as the recommender does, but not for the last digit of a float such as 0.30000000000000004. */
    private static long whole(Optional<BigDecimal> number, int decimals) {
        if (number.isEmpty()) {
            return UsageSample.ABSENT;
        }
        BigDecimal amount = number.get().movePointRight(decimals);
        if (amount.signum() < 0 || amount.compareTo(MOST) > 0) {
            throw new BadCell(amount.signum() < 0 ? "is negative" : "is too large");
        }
        return amount.scale() == 0
                ? amount.longValue()
                : amount.setScale(6, RoundingMode.HALF_UP)
                        .setScale(0, RoundingMode.UP)
                        .longValue();
    }

    private static String name(String text) {
        if (text.isEmpty() || text.length() > MAX_NAME_LENGTH) {
            throw new BadCell(text.isEmpty() ? "is empty" : "is longer than " + MAX_NAME_LENGTH + " characters");
        }
        for (int i = 0; i < text.length(); i++) {
            if (Character.isISOControl(text.charAt(i))) {
                throw new BadCell("has a line break or another control character");
            }
        }
        return text;
    }

    /** Refuses two spellings of one container's name, which would split its history without a word. */
    static final class ContainerNames {
        /** More than the recommender takes, and it says so. */
        private static final int MOST_REMEMBERED = 10_000;

        private final Set<String> seen = new HashSet<>();
        private final Map<String, String> spellings = new HashMap<>();

        String check(String name) {
            if (seen.size() < MOST_REMEMBERED && seen.add(name)) {
                String plain = Normalizer.normalize(name, Normalizer.Form.NFKC)
                        .toLowerCase(Locale.ROOT)
                        .replaceAll("[^\\p{L}\\p{N}-]", "");
                String other = spellings.putIfAbsent(plain, name);
                if (other != null) {
                    throw new BadCell(
                            "looks like another spelling of " + Row.quote(other) + " above; spell them alike");
                }
            }
            return name;
        }
    }
}
