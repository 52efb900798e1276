package dev.trimtab.simulation.scenario;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.trimtab.input.CsvOptions;
import dev.trimtab.model.BadInput;
import dev.trimtab.model.Ref;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Reads a scenario: one YAML document of settings, and then any number of Kubernetes objects. */
public record ScenarioReader(Settings.Parser flags, CsvOptions csv) {
    private static final int MOST_VARIANTS = 8;

    public Scenario read(Path file) {
        byte[] bytes;
        try (InputStream in = Files.newInputStream(file)) {
            bytes = in.readNBytes(Yaml.MOST_BYTES + 1);
        } catch (IOException e) {
            throw new BadInput(
                    file + ": " + (Files.exists(file) ? "cannot be read: " + e.getMessage() : "no such file"), e);
        }
        if (bytes.length > Yaml.MOST_BYTES) {
            throw new BadInput(file + ": a scenario may have 4 MiB at most");
        }
        return read(file, new String(bytes, UTF_8));
    }

    /** The file gives the name for messages, and the folder in which CSVs are looked for. */
    public Scenario read(Path file, String text) {
        List<Field> documents = Yaml.documents(file.toString(), text);
        if (documents.isEmpty()) {
            throw new BadInput(file + ": is empty; a scenario needs at least duration and nodeGroups");
        }
        Field root = documents.getFirst();
        root.check(
                !root.at("kind").given(),
                "this is a Kubernetes object. A scenario begins with its settings, at least duration and nodeGroups, and objects follow after a line of ---");
        root.only(
                "name",
                "start",
                "duration",
                "step",
                "warmup",
                "history",
                "seed",
                "flags",
                "nodeGroups",
                "load",
                "edits",
                "variants",
                "objects");
        Timeline time = Timeline.read(root);
        int seed = root.at("seed").integer(0, Integer.MAX_VALUE, 1);
        Map<Ref.Id, Field> objects = byId(Stream.concat(
                        root.at("objects").items().stream(), documents.stream().skip(1))
                .toList());
        Settings settings = settings(root.at("flags"), List.of());
        Variant plain = new Variant(
                "coordinated",
                true,
                settings,
                Manifests.read(objects.values(), settings.gates()),
                pools(root.at("nodeGroups")));

        Curves curves = new Curves(time, requireNonNull(file.toAbsolutePath().getParent()), csv, seed);
        Map<String, Load> loads = new LinkedHashMap<>();
        for (Field field : root.at("load").items()) {
            Load load = Load.read(field, plain.objects(), curves);
            String what = "container " + load.container() + " of " + load.workload();
            field.check(loads.put(what, load) == null, what + " has a load already");
        }
        List<Edit> edits = root.at("edits").items().stream()
                .map(field -> Edit.read(field, plain.objects()))
                .sorted(Comparator.comparing(Edit::at))
                .toList();

        root.at("variants")
                .check(
                        root.at("variants").items().size() <= MOST_VARIANTS,
                        "may have " + MOST_VARIANTS + " entries at most");
        Map<String, Variant> variants = new LinkedHashMap<>();
        for (Field field : root.at("variants").items()) {
            Variant variant = variant(field, root, objects, plain);
            field.at("name").check(variants.put(variant.name(), variant) == null, "another variant has this name");
        }
        return new Scenario(
                root.at("name").optional().map(Field::text).orElse(String.valueOf(file.getFileName())),
                time,
                seed,
                List.copyOf(loads.values()),
                edits,
                variants.isEmpty() ? List.of(plain, plain.uncoordinated()) : List.copyOf(variants.values()));
    }

    private Variant variant(Field field, Field root, Map<Ref.Id, Field> shared, Variant plain) {
        field.only("name", "coordinated", "flags", "without", "objects", "nodeGroups");
        Map<Ref.Id, Field> objects = new LinkedHashMap<>(shared);
        for (Field kind : field.at("without").items()) {
            kind.check(
                    objects.keySet().removeIf(id -> id.kind().equals(kind.text())),
                    "the scenario has no object of kind " + kind.text());
        }
        objects.putAll(byId(field.at("objects").items()));
        Settings settings =
                field.at("flags").given() ? settings(field.at("flags"), texts(root.at("flags"))) : plain.settings();
        return new Variant(
                field.at("name").text(),
                field.at("coordinated").flag(true),
                settings,
                Manifests.read(objects.values(), settings.gates()),
                field.at("nodeGroups").optional().map(ScenarioReader::pools).orElse(plain.pools()));
    }

    private Settings settings(Field field, List<String> inherited) {
        List<String> all =
                Stream.concat(inherited.stream(), texts(field).stream()).toList();
        try {
            return flags.parse(all);
        } catch (BadInput e) {
            String problem = String.valueOf(e.getMessage());
            throw field.items().stream()
                    .filter(flag -> problem.contains(flag.text().replaceFirst("(?s)=.*", "")))
                    .findFirst()
                    .orElse(field)
                    .fault(problem);
        }
    }

    private static List<String> texts(Field list) {
        return list.items().stream().map(Field::text).toList();
    }

    private static Map<Ref.Id, Field> byId(List<Field> objects) {
        Map<Ref.Id, Field> byId = new LinkedHashMap<>();
        for (Field object : objects.stream().flatMap(Manifests::objectsIn).toList()) {
            Ref.Id id = Manifests.idOf(object);
            object.at("metadata").at("name").check(byId.put(id, object) == null, id + " is given twice");
        }
        return byId;
    }

    private static List<Pool> pools(Field list) {
        Map<String, Pool> pools = new LinkedHashMap<>();
        for (Field field : list.items()) {
            Pool pool = Pool.read(field);
            field.at("name").check(pools.put(pool.name(), pool) == null, "another node group has this name");
        }
        list.check(!pools.isEmpty(), "needs at least one node group");
        list.check(
                pools.values().stream().mapToInt(Pool::max).sum() <= Pool.MOST_NODES,
                "may allow " + Pool.MOST_NODES + " nodes at most");
        return List.copyOf(pools.values());
    }
}
