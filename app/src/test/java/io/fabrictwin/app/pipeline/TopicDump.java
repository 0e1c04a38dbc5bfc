package io.fabrictwin.app.pipeline;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;

/** Records of one-partition topics, in a file. */
final class TopicDump {
    private TopicDump() {}

    static void write(List<ConsumerRecord<String, byte[]>> records, Path file) throws IOException {
        try (DataOutputStream out = new DataOutputStream(new GZIPOutputStream(Files.newOutputStream(file)))) {
            out.writeInt(records.size());
            for (ConsumerRecord<String, byte[]> record : records) {
                out.writeUTF(record.topic());
                out.writeUTF(record.key());
                write(record.value(), out);
                out.writeInt(record.headers().toArray().length);
                for (Header header : record.headers()) {
                    out.writeUTF(header.key());
                    write(header.value(), out);
                }
            }
        }
    }

    static List<ProducerRecord<String, byte[]>> read(Path file) throws IOException {
        try (DataInputStream in = new DataInputStream(new GZIPInputStream(Files.newInputStream(file)))) {
            List<ProducerRecord<String, byte[]>> records = new ArrayList<>();
            for (int left = in.readInt(); left > 0; left--) {
                ProducerRecord<String, byte[]> record =
                        new ProducerRecord<>(in.readUTF(), in.readUTF(), in.readNBytes(in.readInt()));
                for (int headers = in.readInt(); headers > 0; headers--) {
                    record.headers().add(in.readUTF(), in.readNBytes(in.readInt()));
                }
                records.add(record);
            }
            return records;
        }
    }

    private static void write(byte[] bytes, DataOutputStream out) throws IOException {
        out.writeInt(bytes.length);
        out.write(bytes);
    }
}
