package io.numaresources.model.machine;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.numaresources.model.machine.KubeletPolicy.Alignment;
import io.numaresources.model.machine.KubeletPolicy.Scope;
import java.util.Map;
import org.junit.jupiter.api.Test;

class KubeletPolicyTest {

    @Test
    void whatIsLeftOutHasTheKubeletsDefault() throws JsonProcessingException {
        assertThat(read("{'topologyManagerPolicy':'','cpuManagerPolicyOptions':null}"))
                .isEqualTo(new KubeletPolicy(Alignment.NONE, Scope.CONTAINER, false, Map.of(), false, Map.of()));
    }

    @Test
    void aPolicyOfALaterReleaseIsUnknown() throws JsonProcessingException {
        assertThat(read("{'topologyManagerPolicy':'single-socket'}").alignment())
                .isEqualTo(Alignment.UNKNOWN);
    }

    @Test
    void optionsAreSwitchedOnAsGoReadsThem() throws JsonProcessingException {
        String config = "{'cpuManagerPolicy':'static','cpuManagerPolicyOptions':{'full-pcpus-only':VALUE}}";

        assertThat(read(config.replace("VALUE", "'1'")).fullPcpusOnly()).isTrue();
        assertThat(read(config.replace("VALUE", "true")).fullPcpusOnly()).isTrue();
        assertThat(read(config.replace("VALUE", "'false'")).fullPcpusOnly()).isFalse();
    }

    private static KubeletPolicy read(String json) throws JsonProcessingException {
        return KubeletPolicy.fromConfig(new ObjectMapper().readTree(json.replace('\'', '"')));
    }
}
