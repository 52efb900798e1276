package dev.trimtab.tools.simulation.scenario;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.trimtab.core.model.BadInput;
import dev.trimtab.core.model.Ref;
import dev.trimtab.tools.input.CsvOptions;
import dev.trimtab.tools.simulation.scenario.Scenario.Variant;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Reads a scenario: one YAML document of settings, and then any number of Kubernetes objects. */
public record ScenarioReader(Settings.Parser flags, CsvOptions csv) {
    private static final int MOST_VARIANTS = 8;

    public Scenario read(Path file) {
        return read(file, List.of());
    }

    /** Where there are further flags, a last variant runs with them. */
    public Scenario read(Path file, List<String> tried) {
        byte[] bytes;
        try (InputStream in = Files.newInputStream(file)) {
            bytes = in.readNBytes(ScenarioField.MOST_BYTES + 1);
        } catch (IOException e) {
            throw new BadInput(
                    file + ": " + (Files.exists(file) ? "cannot be read: " + e.getMessage() : "no such file"), e);
        }
        if (bytes.length > ScenarioField.MOST_BYTES) {
            throw new BadInput(file + ": a scenario may have 64 MiB at most");
        }
        return read(file, new String(bytes, UTF_8), tried);
    }

    /** The file gives the name for messages, and the folder in which CSVs are looked for. */
    public Scenario read(Path file, String text) {
        return read(file, text, List.of());
    }

    private Scenario read(Path file, String text, List<String> tried) {
        List<ScenarioField> documents = ScenarioField.documents(file.toString(), text);
        if (documents.isEmpty()) {
            throw new BadInput(file + ": is empty; a scenario needs at least duration and nodeGroups");
        }
        ScenarioField root = documents.getFirst();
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
                "recordedNodes",
                "variants",
                "objects");
        Timeline time = Timeline.read(root);
        int seed = root.at("seed").integer(0, Integer.MAX_VALUE, 1);
        Map<Ref.Id, ScenarioField> objects = byId(Stream.concat(
                        root.at("objects").items().stream(), documents.stream().skip(1))
                .toList());
        Settings settings = settings(root.at("flags"), List.of());
        Variant plain = new Variant(
                "coordinated",
                true,
                settings,
                ScenarioObjects.read(objects.values(), settings.gates()),
                pools(root.at("nodeGroups"), settings));

        Curves curves = new Curves(time, requireNonNull(file.toAbsolutePath().getParent()), csv, seed);
        Map<String, ContainerLoad> loads = new LinkedHashMap<>();
        for (ScenarioField field : root.at("load").items()) {
            ContainerLoad load = ContainerLoad.read(field, plain.objects(), curves);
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
        for (ScenarioField field : root.at("variants").items()) {
            Variant variant = variant(field, root, objects, plain);
            field.at("name").check(variants.put(variant.name(), variant) == null, "another variant has this name");
        }
        List<Variant> all =
                new ArrayList<>(variants.isEmpty() ? List.of(plain, plain.uncoordinated()) : variants.values());
        if (!tried.isEmpty()) {
            Settings other = flags.parse(Stream.concat(texts(root.at("flags")).stream(), tried.stream())
                    .toList());
            all.add(new Variant(
                    "with your flags",
                    true,
                    other,
                    ScenarioObjects.read(objects.values(), other.gates()),
                    pools(root.at("nodeGroups"), other)));
        }
        return new Scenario(
                root.at("name").optional().map(ScenarioField::text).orElse(String.valueOf(file.getFileName())),
                time,
                seed,
                List.copyOf(loads.values()),
                edits,
                root.at("recordedNodes").optional().map(curves::read),
                List.copyOf(all));
    }

    private Variant variant(ScenarioField field, ScenarioField root, Map<Ref.Id, ScenarioField> shared, Variant plain) {
        field.only("name", "coordinated", "flags", "without", "objects", "nodeGroups");
        Map<Ref.Id, ScenarioField> objects = new LinkedHashMap<>(shared);
        for (ScenarioField kind : field.at("without").items()) {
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
                ScenarioObjects.read(objects.values(), settings.gates()),
                pools(field.at("nodeGroups").optional().orElse(root.at("nodeGroups")), settings));
    }

    private Settings settings(ScenarioField field, List<String> inherited) {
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

    private static List<String> texts(ScenarioField list) {
        return list.items().stream().map(ScenarioField::text).toList();
    }

    private static Map<Ref.Id, ScenarioField> byId(List<ScenarioField> objects) {
        Map<Ref.Id, ScenarioField> byId = new LinkedHashMap<>();
        for (ScenarioField object :
                objects.stream().flatMap(ScenarioObjects::objectsIn).toList()) {
            Ref.Id id = ScenarioObjects.idOf(object);
            object.at("metadata").at("name").check(byId.put(id, object) == null, id + " is given twice");
        }
        return byId;
    }

    private static List<ScenarioGroup> pools(ScenarioField list, Settings settings) {
        Map<String, ScenarioGroup> pools = new LinkedHashMap<>();
        for (ScenarioField field : list.items()) {
            ScenarioGroup pool = ScenarioGroup.read(field, settings.nodes().up().prices());
            field.at("name").check(pools.put(pool.name(), pool) == null, "another node group has this name");
        }
        list.check(!pools.isEmpty(), "needs at least one node group");
        list.check(
                pools.values().stream().mapToInt(ScenarioGroup::max).sum() <= ScenarioGroup.MOST_NODES,
                "may allow " + ScenarioGroup.MOST_NODES + " nodes at most");
        return List.copyOf(pools.values());
    }
}
