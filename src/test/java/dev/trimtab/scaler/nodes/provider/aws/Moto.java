package dev.trimtab.scaler.nodes.provider.aws;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.trimtab.lab.sandbox.process.Await;
import dev.trimtab.lab.sandbox.process.Bundle;
import dev.trimtab.lab.sandbox.process.ChildProcess;
import dev.trimtab.lab.sandbox.process.Programs;
import dev.trimtab.lab.sandbox.process.Workspace;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.scaler.nodes.group.Instance;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URLDecoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.autoscaling.model.AutoScalingGroup;
import software.amazon.awssdk.services.autoscaling.model.CreateAutoScalingGroupRequest;
import software.amazon.awssdk.services.autoscaling.model.Tag;

/**
 * moto on loopback, behind a server that records each call and can answer in its place. What moto lacks is scripted
 * from AWS's API reference: scaling activities, prices, notices and faults.
 */
final class Moto implements AutoCloseable {
    static final String ZONE = "us-east-1a";
    static final String DISCOVERED = "k8s.io/cluster-autoscaler/enabled";

    /** A status of 0 passes the call on, and then drops the connection. */
    record Answer(int status, String body) {
        static final Answer LOST = new Answer(0, "");

        static Answer error(int status, String code) {
            return new Answer(
                    status,
                    "<ErrorResponse><Error><Type>Sender</Type><Code>" + code
                            + "</Code><Message>scripted</Message></Error></ErrorResponse>");
        }

        /** Of the Auto Scaling API. */
        static Answer result(String action, String content) {
            return new Answer(
                    200, "<%1$sResponse><%1$sResult>%2$s</%1$sResult></%1$sResponse>".formatted(action, content));
        }

        static Answer launch(String status, String instance, Instant start) {
            return result("DescribeScalingActivities", """
    <Activities><member><Description>Launching a new EC2 instance: %s</Description><StartTime>%s</StartTime>
    <StatusCode>%s</StatusCode><StatusMessage>We currently do not have sufficient capacity</StatusMessage></member></Activities>
    """.formatted(instance, start, status));
        }

        static Answer price(double perHour) {
            String product =
                    "{\"terms\": {\"OnDemand\": {\"A.B\": {\"priceDimensions\": {\"A.B.C\": {\"pricePerUnit\": {\"USD\": \""
                            + perHour + "\"}}}}}}}";
            return new Answer(
                    200, Json.tree(Map.of("PriceList", List.of(product))).toString());
        }
    }

    private record Call(String action, String body) {}

    private final Workspace workspace = new Workspace();
    private final HttpClient forward = HttpClient.newBuilder()
            .proxy(HttpClient.Builder.NO_PROXY)
            .version(HttpClient.Version.HTTP_1_1)
            .build();
    private final URI behind = URI.create("http://127.0.0.1:" + workspace.freePort());
    private final HttpServer front;
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final Map<String, Function<String, Optional<Answer>>> scripts = new ConcurrentHashMap<>();
    private final List<Call> calls = new CopyOnWriteArrayList<>();

    private volatile UnaryOperator<String> rewrite = UnaryOperator.identity();

    /** They bypass the scripts. */
    final AwsClients admin;

    Moto() throws IOException {
        Path program = Programs.ofThisMachine().find(Bundle.of("moto", "moto_server"), "moto_server");
        ChildProcess server = workspace.start(
                "moto",
                List.of(program.toString(), "-H", "127.0.0.1", "-p", Integer.toString(behind.getPort())),
                Map.of("MOTO_EC2_LOAD_DEFAULT_AMIS", "false", "AWS_EC2_METADATA_DISABLED", "true"));
        Await.until("moto", Duration.ofMinutes(2), () -> {
            server.requireAlive();
            return server.log().contains("Running on");
        });
        front = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0, "/", this::serve);
        front.setExecutor(threads);
        front.start();
        admin = AwsClients.of(account(behind));
        forget();
    }

    AwsAccount account() {
        return account(address());
    }

    /** For the program, which assumes a role as it does with IRSA, though from static keys. */
    Map<String, String> environment() {
        Path config = workspace.write("aws-config", """
    [default]
    role_arn = arn:aws:iam::123456789012:role/trimtab
    source_profile = keys
    [profile keys]
    aws_access_key_id = test
    aws_secret_access_key = the-secret-key
    """);
        return Map.of(
                "AWS_CONFIG_FILE",
                config.toString(),
                "AWS_SHARED_CREDENTIALS_FILE",
                config + ".absent",
                "AWS_REGION",
                "us-east-1",
                "AWS_ENDPOINT_URL",
                address().toString(),
                "AWS_EC2_METADATA_DISABLED",
                "true");
    }

    /** A group of one instance type, from 0 to 5, with a launch template of the same name. */
    void addGroup(
            String name,
            String type,
            int size,
            Map<String, String> tags,
            Consumer<CreateAutoScalingGroupRequest.Builder> more) {
        admin.ec2()
                .createLaunchTemplate(template -> template.launchTemplateName(name)
                        .launchTemplateData(data -> data.imageId("ami-12c6146b").instanceType(type)));
        admin.autoScaling()
                .createAutoScalingGroup(group -> more.accept(group.autoScalingGroupName(name)
                        .minSize(0)
                        .maxSize(5)
                        .desiredCapacity(size)
                        .availabilityZones(ZONE)
                        .launchTemplate(
                                template -> template.launchTemplateName(name).version("1"))
                        .tags(tags.entrySet().stream()
                                .map(tag -> Tag.builder()
                                        .key(tag.getKey())
                                        .value(tag.getValue())
                                        .propagateAtLaunch(false)
                                        .build())
                                .toList())));
    }

    AutoScalingGroup group(String name) {
        return new AutoScalingGroups(admin.autoScaling()).find(name).orElseThrow();
    }

    List<String> instances(String group) {
        return AutoScalingGroups.instances(group(group)).stream()
                .map(Instance::id)
                .toList();
    }

    /** The script gets the decoded request. Where it has no answer, moto gives one. */
    void script(String action, Function<String, Optional<Answer>> script) {
        scripts.put(action, script);
    }

    void answer(String action, Answer answer) {
        script(action, _ -> Optional.of(answer));
    }

    /** Changes what moto answers. */
    void rewrite(UnaryOperator<String> change) {
        rewrite = change;
    }

    List<String> calls(String action) {
        return calls.stream()
                .filter(call -> call.action().equals(action))
                .map(Call::body)
                .toList();
    }

    Set<String> actions() {
        return calls.stream().map(Call::action).collect(Collectors.toSet());
    }

    /** Drops the scripts and the record of calls. */
    void forget() {
        scripts.clear();
        calls.clear();
        answer("GetProducts", new Answer(400, "{\"__type\": \"AccessDeniedException\"}"));
    }

    @Override
    public void close() {
        front.stop(0);
        threads.shutdownNow();
        admin.close();
        forward.shutdownNow();
        workspace.close();
    }

    private URI address() {
        return URI.create("http://127.0.0.1:" + front.getAddress().getPort());
    }

    private static AwsAccount account(URI endpoint) {
        return new AwsAccount(
                Region.US_EAST_1,
                StaticCredentialsProvider.create(AwsBasicCredentials.create("test", "test")),
                endpoint,
                endpoint);
    }

    private void serve(HttpExchange exchange) throws IOException {
        try (exchange) {
            String raw = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
            String body = URLDecoder.decode(raw, UTF_8);
            String action = exchange.getRequestHeaders().containsKey("X-Amz-Target")
                    ? "GetProducts"
                    : exchange.getRequestURI().getPath().contains("/node-groups/")
                            ? "DescribeNodegroup"
                            : body.replaceFirst("(?s).*\\bAction=(\\w+).*", "$1");
            calls.add(new Call(action, body));
            Answer answer = scripts.getOrDefault(action, _ -> Optional.empty())
                    .apply(body)
                    .orElseGet(() -> pass(exchange, raw));
            if (answer.equals(Answer.LOST)) {
                pass(exchange, raw);
            } else {
                byte[] bytes = answer.body().getBytes(UTF_8);
                exchange.sendResponseHeaders(answer.status(), bytes.length);
                exchange.getResponseBody().write(bytes);
            }
        }
    }

    private Answer pass(HttpExchange exchange, String body) {
        HttpRequest.Builder request = HttpRequest.newBuilder(behind.resolve(exchange.getRequestURI()))
                .method(exchange.getRequestMethod(), HttpRequest.BodyPublishers.ofString(body));
        for (String header : List.of("Authorization", "Content-Type")) {
            Optional.ofNullable(exchange.getRequestHeaders().getFirst(header))
                    .ifPresent(value -> request.header(header, value));
        }
        HttpResponse<String> reply = forward.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString())
                .join();
        return new Answer(reply.statusCode(), rewrite.apply(reply.body()));
    }
}
