package dev.trimtab.lab.sandbox.history;

import com.google.common.primitives.Bytes;
import com.google.protobuf.ByteString;
import com.google.protobuf.UnknownFieldSet;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.time.Duration;
import java.time.Instant;
import java.util.function.LongToDoubleFunction;

/** The body of one remote write. It loads history, since conda-forge's package has no promtool. */
public final class RemoteWrite {
    private RemoteWrite() {}

    /** With a sample a minute. */
    public static byte[] series(Instant start, Duration span, LongToDoubleFunction values, String... labels) {
        return series(start, span, Duration.ofMinutes(1), values, labels);
    }

    /** The labels are names and values in turn, and the function takes seconds since the start. */
    public static byte[] series(
            Instant start, Duration span, Duration interval, LongToDoubleFunction values, String... labels) {
        UnknownFieldSet.Builder series = UnknownFieldSet.newBuilder();
        for (int i = 0; i < labels.length; i += 2) {
            series.mergeLengthDelimitedField(
                    1,
                    UnknownFieldSet.newBuilder()
                            .mergeLengthDelimitedField(1, ByteString.copyFromUtf8(labels[i]))
                            .mergeLengthDelimitedField(2, ByteString.copyFromUtf8(labels[i + 1]))
                            .build()
                            .toByteString());
        }
        for (long age = 0; age <= span.toSeconds(); age += interval.toSeconds()) {
            series.mergeLengthDelimitedField(
                    2,
                    UnknownFieldSet.newBuilder()
                            .addField(
                                    1,
                                    UnknownFieldSet.Field.newBuilder()
                                            .addFixed64(Double.doubleToRawLongBits(values.applyAsDouble(age)))
                                            .build())
                            .addField(
                                    2,
                                    UnknownFieldSet.Field.newBuilder()
                                            .addVarint(start.plusSeconds(age).toEpochMilli())
                                            .build())
                            .build()
                            .toByteString());
        }
        return UnknownFieldSet.newBuilder()
                .mergeLengthDelimitedField(1, series.build().toByteString())
                .build()
                .toByteArray();
    }

    /** One Snappy block: the length, then the bytes as a single literal with a four-byte length. */
    public static byte[] of(byte[]... series) {
        byte[] message = Bytes.concat(series);
        ByteBuf block = Unpooled.buffer();
        int length = message.length;
        for (; length >= 0x80; length >>>= 7) {
            block.writeByte(length | 0x80);
        }
        return ByteBufUtil.getBytes(block.writeByte(length)
                .writeByte(63 << 2)
                .writeIntLE(message.length - 1)
                .writeBytes(message));
    }
}
