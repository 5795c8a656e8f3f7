package io.numaresources.exporter;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.WireFormat;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** A protobuf message, read in place by field number. An absent field has its type's zero value. */
final class Message {
    private interface Reader<T> {
        T read(CodedInputStream input) throws IOException;
    }

    private final byte[] bytes;
    private final int start;
    private final int length;

    private Message(byte[] bytes, int start, int length) {
        this.bytes = bytes;
        this.start = start;
        this.length = length;
    }

    static Message of(ByteBuffer encoded) {
        return new Message(encoded.array(), encoded.arrayOffset() + encoded.position(), encoded.remaining());
    }

    List<Message> messages(int field) throws IOException {
        return all(field, WireFormat.WIRETYPE_LENGTH_DELIMITED, input -> {
            int size = input.readRawVarint32();
            var inner = new Message(bytes, start + input.getTotalBytesRead(), size);
            input.skipRawBytes(size);
            return inner;
        });
    }

    List<String> texts(int field) throws IOException {
        return all(field, WireFormat.WIRETYPE_LENGTH_DELIMITED, CodedInputStream::readString);
    }

    String text(int field) throws IOException {
        List<String> values = texts(field);
        return values.isEmpty() ? "" : values.getLast();
    }

    /** Whether or not they are packed. */
    List<Long> numbers(int field) throws IOException {
        List<Long> values = all(field, WireFormat.WIRETYPE_VARINT, CodedInputStream::readInt64);
        for (Message packed : messages(field)) {
            CodedInputStream input = packed.open();
            while (!input.isAtEnd()) {
                values.add(input.readInt64());
            }
        }
        return values;
    }

    long number(int field) throws IOException {
        List<Long> values = all(field, WireFormat.WIRETYPE_VARINT, CodedInputStream::readInt64);
        return values.isEmpty() ? 0 : values.getLast();
    }

    private <T> List<T> all(int field, int wireType, Reader<T> reader) throws IOException {
        var values = new ArrayList<T>(1);
        CodedInputStream input = open();
        for (int tag = input.readTag(); tag != 0; tag = input.readTag()) {
            if (WireFormat.getTagFieldNumber(tag) == field && WireFormat.getTagWireType(tag) == wireType) {
                values.add(reader.read(input));
            } else {
                input.skipField(tag);
            }
        }
        return values;
    }

    private CodedInputStream open() {
        return CodedInputStream.newInstance(bytes, start, length);
    }
}
