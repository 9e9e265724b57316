#include "recovery/Workspace.h"

#include "recovery/StoredJson.h"

namespace tb {

Result<void> writeWorkspace(const Path& path, const Workspace& workspace)
{
    nlohmann::json arrays = nlohmann::json::array();
    for (const Workspace::Entry& entry : workspace.arrays) {
        arrays.push_back({{"name", entry.name}, {"key", entry.key}, {"view", viewToJson(entry.view)}});
        if (entry.source)
            arrays.back()["source"] = originToJson(*entry.source);
    }
    return writeStoredJson(
        path, {{"texelbench_workspace", kWorkspaceVersion}, {"arrays", arrays}, {"current", workspace.currentKey}});
}

Result<Workspace> readWorkspace(const Path& path)
{
    Workspace workspace;
    TB_TRY(readStoredJson(path, "texelbench_workspace", kWorkspaceVersion, [&](const JsonField& json) {
        workspace.currentKey = json.value("current", "");
        for (const JsonField& stored : json.at("arrays").items()) {
            Workspace::Entry& entry = workspace.arrays.emplace_back();
            entry.name = stored.at("name").get<std::string>();
            entry.key = stored.at("key").get<std::string>();
            entry.view = viewFromJson(stored.at("view"));
            if (stored.contains("source"))
                entry.source = originFromJson(stored.at("source"));
        }
    }));
    return workspace;
}

} // namespace tb
