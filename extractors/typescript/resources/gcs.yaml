format: 1
id: gcs-ts@v1
libraries: ["@google-cloud/storage"]
technology: gcs
types:
  Bucket: ["@google-cloud/storage.Storage().bucket()"]
  File: [Bucket.file()]
rules:
  - call: Bucket.getFiles
    reads: {bucket: Bucket.$0}
  - call: Bucket.{upload,deleteFiles}
    writes: {bucket: Bucket.$0}
  - call: File.{download,createReadStream,exists,getMetadata}
    reads: {bucket: Bucket.$0}
  - call: File.{save,createWriteStream,delete}
    writes: {bucket: Bucket.$0}
